#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "acl/acl_base.h"

namespace foothill {

// The format's own limit.
inline constexpr uint64_t kMaxSafetensorsHeaderBytes = 100'000'000;

struct StoredTensor {
  std::string name;
  aclDataType dtype = ACL_DT_UNDEFINED;  // for any but fp32, fp16 and bf16
  std::span<const uint8_t> bytes;        // within the file; whole elements, if the dtype is known
};

// The tensors of a safetensors file, in the order of their bytes. Throws an Error that says what
// is wrong with any other file.
std::vector<StoredTensor> ParseSafetensors(std::span<const uint8_t> file);

}  // namespace foothill
