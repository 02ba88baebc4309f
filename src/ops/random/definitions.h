// Infer and Build for the random family.
#pragma once

#include "ops/comparison/rows.h"
#include "ops/integer/rows.h"
#include "ops/random/rows.h"
#include "ops/term.h"
#include "ops/transcendental/rows.h"

namespace foothill {

template <class Args>
void AddDraws(Plan& plan, const Args& args, RandomStep::Kind kind, Real first, Real second,
              const Tensor& out) {
  if (out.Count() == 0) return;
  const RandomStep step{kind, static_cast<uint64_t>(args.seed), static_cast<uint64_t>(args.offset),
                        first, second};
  WriteReshaped(plan, out, Shape{out.Count()},
                [&](const Tensor& row) { plan.Add(step, {Write(row)}); });
}

// Returns numbers from 0 up to, but without, 1.
template <class Args>
Tensor Fractions(Plan& plan, const Args& args, std::span<const int64_t> shape) {
  const Tensor fractions = plan.PrivateTemporary(ACL_DOUBLE, shape);
  AddDraws(plan, args, RandomStep::Kind::kUniform, 0, 1, fractions);
  return fractions;
}

inline void RequireProbability(Real prob) {
  if (!(prob >= 0 && prob <= 1))
    FailInvalid("prob is {}; it must be from 0 to 1", static_cast<double>(prob));
}

template <OneOf<InplaceUniformArguments, InplaceRandomArguments> Args>
void Infer(const Args& args, Outputs& /*outputs*/) {
  const bool is_ordered = std::is_same_v<Args, InplaceRandomArguments> ? args.least < args.most
                                                                       : args.least <= args.most;
  if (!is_ordered)
    FailInvalid("the lower bound is {}; it must be below the upper, which is {}", args.least,
                args.most);
}

template <OneOf<InplaceUniformArguments, InplaceRandomArguments> Args>
void Build(const Args& args, Plan& plan) {
  AddDraws(plan, args,
           std::is_same_v<Args, InplaceRandomArguments> ? RandomStep::Kind::kInteger
                                                        : RandomStep::Kind::kUniform,
           args.least, args.most, args.selfRef);
}

template <OneOf<InplaceNormalArguments, NormalFloatFloatArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  if (!(args.std >= 0)) FailInvalid("std is {}; it must be 0 or more", args.std);
  AcceptOutputs(args.all, outputs);
}

template <OneOf<InplaceNormalArguments, NormalFloatFloatArguments> Args>
void Build(const Args& args, Plan& plan) {
  AddDraws(plan, args, RandomStep::Kind::kNormal, args.mean, args.std, args.all.tensors[0]);
}

inline void Infer(const RandpermArguments& args, Outputs& outputs) {
  outputs.Accept(args.out);
  RequireShape(args.out, Shape{args.n}, "as n says");
}

inline void Build(const RandpermArguments& args, Plan& plan) {
  plan.Add(SortStep(), {Read(Fractions(plan, args, args.out.shape())), Write(args.out)});
}

inline void Infer(const InplaceBernoulliArguments& args, Outputs& /*outputs*/) {
  RequireProbability(args.prob.Exactly());
}

inline void Build(const InplaceBernoulliArguments& args, Plan& plan) {
  plan.Map(
      {&kLtTensorFunction, ACL_DOUBLE},
      {Fractions(plan, args, args.selfRef.shape()), plan.Number(ACL_DOUBLE, args.prob.Exactly())},
      args.selfRef);
}

inline void Infer(const InplaceBernoulliTensorArguments& args, Outputs& /*outputs*/) {
  RequireBroadcastsTo(args.prob, args.selfRef.shape());
}

inline void Build(const InplaceBernoulliTensorArguments& args, Plan& plan) {
  plan.Map({&kLtTensorFunction, ACL_DOUBLE},
           {Fractions(plan, args, args.selfRef.shape()), args.prob}, args.selfRef);
}

inline void Infer(const MultinomialArguments& args, Outputs& outputs) {
  RequireRank(args.self, 1, 2);
  Shape shape(args.self.shape());
  const int64_t classes = std::exchange(shape[args.self.rank - 1], args.numsamples);
  RequireWithin("numsamples", args.numsamples, 1,
                args.replacement && classes > 0 ? kMaxViewSize : classes);
  outputs.Expect(
      args.out,
      {.like = shape.AsView(), .dtype = ACL_INT64, .shape_reason = "numsamples for each row"});
}

// Each class waits an exponential time, with its chance as the rate, and the first ones are drawn.
inline void Build(const MultinomialArguments& args, Plan& plan) {
  const size_t last = args.self.rank - 1;
  const bool races_for_each = args.replacement || args.numsamples == 1;
  const Tensor chances =
      races_for_each ? Inserted(args.self, last, args.numsamples) : Tensor(args.self);
  const Term fractions(plan, Fractions(plan, args, chances.shape()));
  const Tensor times =
      ((fractions * -1).Apply(kLog1pFunction) * -1 / fractions.Of(chances)).Value();
  if (races_for_each)
    return AddReduction(plan, {ReduceStep::Kind::kPlaceOfMin, ACL_DOUBLE}, times, args.out);
  const Tensor order = plan.PrivateTemporary(ACL_INT64, times.shape());
  plan.Add(SortStep(), {Read(times), Write(order)});
  plan.Copy(Narrowed(order, last, 0, args.numsamples), args.out);
}

inline void RequireBitFor(const Argument& mask, int64_t count) {
  if (mask.rank != 1 || mask.dims[0] < (count + 7) / 8)
    FailInvalid("{} has shape {}; it must be one row with a bit for each of {} elements",
                mask.Name(), ShapeText(mask.shape()), count);
}

inline void Infer(const DropoutGenMaskV2Arguments& args, Outputs& outputs) {
  RequireProbability(args.prob);
  outputs.Accept(args.out);
  int64_t count = 1;
  for (const int64_t length : args.shape) {
    RequireWithin("an element of shape", length, 0, kMaxViewSize);
    count = CheckedProduct(count, length);
  }
  RequireBitFor(args.out, count);
}

inline void Build(const DropoutGenMaskV2Arguments& args, Plan& plan) {
  AddDraws(plan, args, RandomStep::Kind::kBits, args.prob, 0, args.out);
}

inline void Infer(const DropoutDoMaskArguments& args, Outputs& outputs) {
  RequireProbability(args.prob);
  RequireBitFor(args.mask, args.self.Count());
  outputs.Like(args.out, args.self);
}

inline void Build(const DropoutDoMaskArguments& args, Plan& plan) {
  const int64_t bytes = (args.self.Count() + 7) / 8;
  const Tensor bits = plan.PrivateTemporary(ACL_UINT8, Shape{bytes, 8});
  plan.Map({&kBitwiseAndTensorFunction, ACL_UINT8},
           {Inserted(Narrowed(args.mask, 0, 0, bytes), 1),
            plan.Constant(ACL_UINT8, std::vector<uint8_t>{1, 2, 4, 8, 16, 32, 64, 128})},
           bits);
  const Tensor row = Narrowed(Reshaped(plan, bits, Shape{8 * bytes}), 0, 0, args.self.Count());
  const Term x(plan, args.self);
  x.Of(Reshaped(plan, row, args.self.shape()))
      .Choose(x / (1 - args.prob), x.Of(0))
      .Store(&args.out);
}

}  // namespace foothill
