// PyTorch's type promotion, among kNumberDtypes.
#pragma once

#include "base/dtype.h"

namespace foothill {

enum class Category { kBool, kInteger, kFloating };

inline Category CategoryOf(aclDataType dtype) {
  return IsFloating(dtype)   ? Category::kFloating
         : dtype == ACL_BOOL ? Category::kBool
                             : Category::kInteger;
}

// An operand of lower standing has a say only if it is of a higher category.
enum class Standing { kScalar, kNoDimensions, kTensor };

struct Promotable {
  aclDataType dtype;
  Standing standing;
};

// `a` is no scalar.
inline aclDataType Promote(Promotable a, Promotable b) {
  if (b.standing == Standing::kScalar && b.dtype != ACL_BOOL)
    b.dtype = IsFloating(b.dtype) ? ACL_FLOAT : ACL_INT64;
  if (CategoryOf(a.dtype) != CategoryOf(b.dtype))
    return CategoryOf(a.dtype) > CategoryOf(b.dtype) ? a.dtype : b.dtype;
  if (a.standing != b.standing || a.dtype == b.dtype)
    return a.standing > b.standing ? a.dtype : b.dtype;
  if (SizeOf(a.dtype) != SizeOf(b.dtype))
    return SizeOf(a.dtype) > SizeOf(b.dtype) ? a.dtype : b.dtype;
  return IsFloating(a.dtype) ? ACL_FLOAT : ACL_INT16;  // fp16 with bf16, or uint8 with int8
}

}  // namespace foothill
