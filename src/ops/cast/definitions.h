#pragma once

#include <algorithm>

#include "ops/cast/rows.h"

namespace foothill {

inline void Infer(const CastArguments& args, Outputs& outputs) {
  outputs.Expect(args.out, {.like = args.self,
                            .dtype = NumberDtype(args.dtype),
                            .shape_reason = "like self",
                            .dtype_reason = "as dtype says"});
}

inline void Build(const CastArguments& args, Plan& plan) { plan.Copy(args.self, args.out); }

inline bool IsComplex(const Tensor& tensor) {
  return tensor.dtype == ACL_COMPLEX64 || tensor.dtype == ACL_COMPLEX128;
}

// Returns the real parts for 0, and the imaginary ones for 1. A real tensor is its own real part.
inline Tensor PartsOf(Tensor tensor, int64_t which) {
  if (!IsComplex(tensor)) return tensor;
  tensor.dtype = tensor.dtype == ACL_COMPLEX64 ? ACL_FLOAT : ACL_DOUBLE;
  tensor.element_bytes /= 2;
  tensor.offset = 2 * tensor.offset + which;
  for (size_t dim = 0; dim < tensor.rank; ++dim)
    tensor.strides[dim] *= tensor.dims[dim] > 1 && tensor.Count() != 0 ? 2 : 0;
  return tensor;
}

inline void Infer(const InplaceCopyArguments& args, Outputs& /*outputs*/) {
  if (IsComplex(args.src) && args.selfRef.dtype == ACL_BOOL)
    FailDtype("src is complex, and its conversion to bool is not built in Foothill");
  const std::optional<TensorView> both = Broadcast(args.selfRef, args.src);
  if (!both || !std::ranges::equal(both->shape(), args.selfRef.shape())) {
    FailInvalid("src has shape {}, which does not broadcast to selfRef's {}",
                ShapeText(args.src.shape()), ShapeText(args.selfRef.shape()));
  }
}

inline void Build(const InplaceCopyArguments& args, Plan& plan) {
  plan.Copy(PartsOf(args.src, 0), PartsOf(args.selfRef, 0));
  if (IsComplex(args.selfRef))
    plan.Copy(IsComplex(args.src) ? PartsOf(args.src, 1) : plan.Number(ACL_FLOAT, 0),
              PartsOf(args.selfRef, 1));
}

}  // namespace foothill
