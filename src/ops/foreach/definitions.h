// Infer and Build for the foreach family.
#pragma once

#include "ops/arithmetic/rows.h"
#include "ops/blend/rows.h"
#include "ops/comparison/rows.h"
#include "ops/foreach/rows.h"
#include "ops/integer/rows.h"
#include "ops/term.h"
#include "ops/transcendental/rows.h"

namespace foothill {

inline void InferMembers(const Arguments& all, Outputs& outputs) {
  const std::span<const Argument> x = all.List(0);
  for (size_t position = 1; position < all.values.size(); ++position) {
    const bool is_out = position + 1 == all.values.size();
    const std::span<const Argument> list = all.List(position);
    if (all.op->parameters[position].type != Type::kTensorList) continue;
    if (list.size() != x.size())
      FailInvalid("{} has {} tensors; it must have {}, like x", all.op->parameters[position].name,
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
  if (!IsFloating(args.x[0].dtype)) RequireWhole(args.scalar, "scalar");
  InferMembers(args.all, outputs);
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

template <OneOf<ForeachAddcmulScalarListArguments, ForeachAddcdivScalarListArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireShape(args.scalars, Shape{std::ssize(args.x)}, "one for each member");
  InferMembers(args.all, outputs);
}

template <OneOf<ForeachAddcmulScalarListArguments, ForeachAddcdivScalarListArguments> Args>
void Build(const Args& args, Plan& plan) {
  for (int64_t i = 0; i < std::ssize(args.x); ++i) {
    const Term y(plan, args.y[i]);
    const Term z(plan, args.z[i]);
    y.Of(args.x[i])
        .PlusProduct(NameHas<Args>("mul") ? y * z : y / z, y.Of(Selected(args.scalars, 0, i)))
        .Store(&args.out[i]);
  }
}

inline const MapFunction& RoundingOf(const Scalar& mode) {
  for (const auto& [number, function] : {std::pair(1, &kRoundFunction),
                                         {2, &kFloorFunction},
                                         {3, &kCeilFunction},
                                         {5, &kTruncFunction},
                                         {7, &kFracFunction}}) {
    if (mode.Exactly() == number) return *function;
  }
  FailInvalid("mode is {}; it must be 1, 2, 3, 5 or 7", mode.ToFloat());
}

inline void Infer(const ForeachRoundOffNumberV2Arguments& args, Outputs& outputs) {
  RoundingOf(args.mode);
  InferMembers(args.all, outputs);
}

inline void Build(const ForeachRoundOffNumberV2Arguments& args, Plan& plan) {
  for (size_t i = 0; i < args.x.size(); ++i)
    plan.Map({&RoundingOf(args.mode), args.x[i].dtype}, {args.x[i]}, args.out[i]);
}

}  // namespace foothill
