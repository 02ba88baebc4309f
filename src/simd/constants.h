#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace foothill {

inline constexpr size_t kMaxScalars = 4;

// An operator's scalars, as its functor's constructor takes them.
struct Constants {
  float operator[](size_t i) const { return floats[i]; }

  // T is the type that the functor works in.
  template <class T>
  T As(size_t i) const {
    if constexpr (std::is_same_v<T, float>) return floats[i];
    if constexpr (std::is_same_v<T, double>) return std::bit_cast<double>(wide[i]);
    return static_cast<T>(wide[i]);
  }

  std::array<float, kMaxScalars> floats{};
  std::array<uint64_t, kMaxScalars>
      wide{};  // for a functor on integers or doubles: the bits of one
};

}  // namespace foothill
