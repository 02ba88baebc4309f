#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace foothill {

static_assert(std::endian::native == std::endian::little, "the stored formats are little-endian");

template <class T>
T LoadAs(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));  // NOLINT(bugprone-sizeof-expression): T may be a pointer
  return value;
}

template <class T>
void StoreAs(T value, void* to) {
  std::memcpy(to, &value, sizeof value);
}

template <class T>
constexpr T DivideUp(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T RoundUp(T value, T multiple) {
  return DivideUp(value, multiple) * multiple;
}

inline uintptr_t AddressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

}  // namespace foothill
