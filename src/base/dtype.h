#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "acl/acl_base.h"

namespace foothill {

inline constexpr std::array kFloatDtypes = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16};

// Bytes per element; 0 for a dtype that is unknown or is not a whole number of bytes.
int64_t SizeOf(aclDataType dtype);

std::string NameOf(aclDataType dtype);

// The nearest value that one of kFloatDtypes can hold.
float RoundToDtype(float value, aclDataType dtype);

// One element of any of kFloatDtypes. Storing rounds to nearest.
float LoadElement(const void* from, aclDataType dtype);
void StoreElement(float value, void* to, aclDataType dtype);

// One value of any dtype, as an aclScalar holds it.
struct Scalar {
  aclDataType dtype = ACL_DT_UNDEFINED;
  std::array<uint8_t, 16> bytes{};

  static Scalar Read(const void* value, aclDataType dtype);

  // Whether this is a float of 16 bits or more, an integer or a bool: what ToFloat takes.
  bool IsReal() const;
  float ToFloat() const;
};

}  // namespace foothill
