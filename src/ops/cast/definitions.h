#pragma once

#include <algorithm>

#include "ops/cast/rows.h"
#include "ops/term.h"
#include "ops/transcendental/rows.h"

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

template <OneOf<ComplexArguments, PolarArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  outputs.Expect(args.out,
                 {.like = BroadcastInputsOf(args.all),
                  .dtype = args.all.tensors[0].dtype == ACL_FLOAT ? ACL_COMPLEX64 : ACL_COMPLEX128,
                  .shape_reason = "the inputs' shape"});
}

inline void Build(const ComplexArguments& args, Plan& plan) {
  plan.Copy(args.real, PartsOf(args.out, 0));
  plan.Copy(args.imag, PartsOf(args.out, 1));
}

inline void Build(const PolarArguments& args, Plan& plan) {
  for (const int64_t which : {0, 1}) {
    const Tensor parts = PartsOf(args.out, which);
    (Term(plan, args.abs) * Term(plan, args.angle).Apply(which == 0 ? kCosFunction : kSinFunction))
        .Store(&parts);
  }
}

inline void Infer(const AngleV2Arguments& args, Outputs& outputs) {
  const aclDataType real = PartsOf(args.self, 0).dtype;
  outputs.Expect(args.out, {.like = args.self,
                            .dtype = IsFloating(real) ? real : ACL_FLOAT,
                            .shape_reason = "like self"});
}

// Adding 0 makes a real -0 positive, as its angle is 0.
inline void Build(const AngleV2Arguments& args, Plan& plan) {
  const Term real(plan, PartsOf(args.self, 0));
  const Term across = IsComplex(args.self) ? real : real + 0;
  (IsComplex(args.self) ? real.Of(PartsOf(args.self, 1)) : real.Of(0))
      .Apply(kAtan2Function, {&across})
      .Store(&args.out);
}

}  // namespace foothill
