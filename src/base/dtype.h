#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "acl/acl_base.h"

namespace foothill {

inline constexpr std::array kFloatDtypes = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16};

// The dtypes that arithmetic takes.
inline constexpr std::array kNumberDtypes = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16,  ACL_DOUBLE,
                                             ACL_INT8,  ACL_INT16,   ACL_INT32, ACL_INT64,
                                             ACL_UINT8, ACL_BOOL};

constexpr bool IsFloating(aclDataType dtype) {
  return dtype == ACL_FLOAT || dtype == ACL_FLOAT16 || dtype == ACL_BF16 || dtype == ACL_DOUBLE;
}

// Bytes per element; 0 for a dtype that is unknown or is not a whole number of bytes.
int64_t SizeOf(aclDataType dtype);

std::string NameOf(aclDataType dtype);

// The nearest value that one of kFloatDtypes can hold.
float RoundToDtype(float value, aclDataType dtype);

// One element of any of kFloatDtypes. Storing rounds to nearest.
float LoadElement(const void* from, aclDataType dtype);
void StoreElement(float value, void* to, aclDataType dtype);

// One element of any real dtype, all of which a long double holds.
long double LoadExactly(const void* from, aclDataType dtype);

// A whole number below 2^64 in magnitude, modulo 2^64.
inline uint64_t WrappedInteger(long double whole) {
  return whole < 0 ? -static_cast<uint64_t>(-whole) : static_cast<uint64_t>(whole);
}

// What an integer dtype, or bool, makes of such bits.
inline long double AsInteger(uint64_t bits, aclDataType dtype) {
  return dtype == ACL_BOOL ? (bits != 0 ? 1 : 0) : LoadExactly(&bits, dtype);
}

// One value of any dtype, as an aclScalar holds it.
struct Scalar {
  aclDataType dtype = ACL_DT_UNDEFINED;
  std::array<uint8_t, 16> bytes{};

  static Scalar Read(const void* value, aclDataType dtype);
  static Scalar Of(bool value) { return Read(&value, ACL_BOOL); }
  static Scalar Of(int64_t value) { return Read(&value, ACL_INT64); }
  static Scalar Of(double value) { return Read(&value, ACL_DOUBLE); }

  // Whether this is a float of 16 bits or more, an integer or a bool: what ToFloat takes.
  bool IsReal() const;
  float ToFloat() const;
  long double Exactly() const { return LoadExactly(bytes.data(), dtype); }
};

}  // namespace foothill
