// Infer and Build for the foreach family.
#pragma once

#include "ops/arithmetic/rows.h"
#include "ops/blend/rows.h"
#include "ops/comparison/rows.h"
#include "ops/foreach/rows.h"
#include "ops/term.h"
#include "ops/transcendental/rows.h"

namespace foothill {

inline void InferMembers(const Arguments& all, const Scalar& scalar, Outputs& outputs) {
  const std::span<const Argument> x = all.List(0);
  if (!IsFloating(x[0].dtype)) RequireWhole(scalar, "scalar");
  for (size_t position = 1; position < all.values.size(); ++position) {
    const bool is_out = position + 1 == all.values.size();
    const std::span<const Argument> list = all.List(position);
    if (list.empty()) continue;
    if (list.size() != x.size())
      FailInvalid("{} has {} tensors; it must have {}, like x", list[0].parameter->name,
                  list.size(), x.size());
    for (size_t i = 0; i < x.size(); ++i) {
      if (is_out) {
        outputs.Like(list[i], x[i]);
      } else {
        RequireShapeOf(list[i], x[i]);
      }
    }
  }
}

template <class Args>
concept OfLists =
    OneOf<Args, ForeachAddScalarV2Arguments, ForeachSubScalarV2Arguments,
          ForeachMulScalarV2Arguments, ForeachDivScalarV2Arguments, ForeachPowScalarV2Arguments,
          ForeachMaximumScalarV2Arguments, ForeachMinimumScalarV2Arguments,
          ForeachAddListV2Arguments, ForeachSubListV2Arguments, ForeachLerpScalarArguments,
          ForeachAddcmulScalarV2Arguments, ForeachAddcdivScalarV2Arguments>;

template <OfLists Args>
void Infer(const Args& args, Outputs& outputs) {
  InferMembers(args.all, args.scalar, outputs);
}

// The scalar, times `sign`, is the function's constant. It is also its last input, if it needs one
// more.
template <class Args>
void MapMembers(const Args& args, Plan& plan, const MapFunction& function, bool takes_scalar,
                Real sign = 1) {
  const aclDataType dtype = args.x[0].dtype;
  const aclDataType wide = IsFloating(dtype) ? ACL_FLOAT : dtype;
  const MapStep step{
      &function, takes_scalar ? wide : dtype, {sign * ScalarIn(wide, args.scalar), 1}};
  const Tensor scalar = plan.Number(wide, args.scalar.Exactly());
  for (size_t i = 0; i < args.x.size(); ++i) {
    SmallVector<StepOperand, kMaxInputs + 1> operands;
    for (size_t list = 0; list + 2 < args.all.values.size(); ++list)
      operands.emplace_back(Read(args.all.List(list)[i]));
    if (takes_scalar) operands.emplace_back(Read(scalar));
    operands.emplace_back(Write(args.out[i]));
    plan.Add(step, operands);
  }
}

inline void Build(const ForeachAddScalarV2Arguments& args, Plan& plan) {
  MapMembers(args, plan, kAddsFunction, false);
}

inline void Build(const ForeachSubScalarV2Arguments& args, Plan& plan) {
  MapMembers(args, plan, kAddsFunction, false, -1);
}

inline void Build(const ForeachMulScalarV2Arguments& args, Plan& plan) {
  MapMembers(args, plan, kMulsFunction, false);
}

inline void Build(const ForeachDivScalarV2Arguments& args, Plan& plan) {
  MapMembers(args, plan, kDivsFunction, false);
}

inline void Build(const ForeachPowScalarV2Arguments& args, Plan& plan) {
  MapMembers(args, plan, kPowTensorTensorFunction, true);
}

inline void Build(const ForeachMaximumScalarV2Arguments& args, Plan& plan) {
  MapMembers(args, plan, kMaximumFunction, true);
}

inline void Build(const ForeachMinimumScalarV2Arguments& args, Plan& plan) {
  MapMembers(args, plan, kMinimumFunction, true);
}

inline void Build(const ForeachAddListV2Arguments& args, Plan& plan) {
  MapMembers(args, plan, kAddFunction, false);
}

inline void Build(const ForeachSubListV2Arguments& args, Plan& plan) {
  MapMembers(args, plan, kAddFunction, false, -1);
}

inline void Build(const ForeachLerpScalarArguments& args, Plan& plan) {
  MapMembers(args, plan, kLerpFunction, true);
}

inline void Build(const ForeachAddcmulScalarV2Arguments& args, Plan& plan) {
  MapMembers(args, plan, kAddcmulFunction, false);
}

inline void Build(const ForeachAddcdivScalarV2Arguments& args, Plan& plan) {
  for (size_t i = 0; i < args.x.size(); ++i) {
    const Term quotient = Term(plan, args.y[i]) / Term(plan, args.z[i]);
    Term(plan, args.x[i])
        .Apply(kAddFunction, {&quotient}, args.scalar.Exactly())
        .Store(&args.out[i]);
  }
}

}  // namespace foothill
