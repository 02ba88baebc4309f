// Finds the tensors of one file that have the same bytes, as tied weights do.
#pragma once

#include <map>

#include "archive/formats/scanner.h"

namespace foothill::archive {

// Smaller ones are not worth chunks of their own.
inline constexpr uint64_t kLeastTwinBytes = 256 << 10;

// By the offset of each such tensor, this gives the offset of the first of its kind, which is among
// them. A tensor whose middle is one repeated byte shrinks to little anyway, and is left out.
std::map<uint64_t, uint64_t> FindTwins(std::span<const Tensor> tensors,
                                       const decltype(Likeness::read_at)& read_at);

}  // namespace foothill::archive
