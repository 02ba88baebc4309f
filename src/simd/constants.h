#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace foothill {

inline constexpr size_t kMaxScalars = 4;

// An operator's scalars, as its functor's constructor takes them.
struct Constants {
  float operator[](size_t i) const { return floats[i]; }

  std::array<float, kMaxScalars> floats{};
  std::array<uint64_t, kMaxScalars>
      wide{};  // for a functor on integers or doubles: the bits of one
};

}  // namespace foothill
