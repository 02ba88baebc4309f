// The masks of dropout, which have a bit for each element. The lowest bit of a byte comes first.
#pragma once

#include "base/error.h"
#include "ops/integer/rows.h"
#include "ops/steps.h"

namespace foothill {

inline void RequireBitFor(const Argument& mask, int64_t count) {
  if (mask.rank != 1 || mask.dims[0] < (count + 7) / 8)
    FailInvalid("{} has shape {}; it must be one row with a bit for each of {} elements",
                mask.Name(), ShapeText(mask.shape()), count);
}

// Returns a byte for each element, which is 0 where its bit is.
inline Tensor UnpackedBits(Plan& plan, const Tensor& mask, std::span<const int64_t> shape) {
  const int64_t count = Shape(shape).AsView().Count();
  const int64_t bytes = (count + 7) / 8;
  const Tensor bits = plan.PrivateTemporary(ACL_UINT8, Shape{bytes, 8});
  plan.Map({&kBitwiseAndTensorFunction, ACL_UINT8},
           {Inserted(Narrowed(mask, 0, 0, bytes), 1),
            plan.Constant(ACL_UINT8, std::vector<uint8_t>{1, 2, 4, 8, 16, 32, 64, 128})},
           bits);
  return Reshaped(plan, Narrowed(Reshaped(plan, bits, Shape{8 * bytes}), 0, 0, count), shape);
}

}  // namespace foothill
