// Infer and Build for the random family.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ops/comparison/rows.h"
#include "ops/dropout.h"
#include "ops/random/rows.h"
#include "ops/routine.h"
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

template <
    OneOf<NormalTensorFloatArguments, NormalFloatTensorArguments, NormalTensorTensorArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  outputs.Expect(args.out, {.like = BroadcastInputsOf(args.all),
                            .dtype = args.all.tensors[0].dtype,
                            .shape_reason = "the inputs' shape",
                            .may_be_converted = true});
}

template <
    OneOf<NormalTensorFloatArguments, NormalFloatTensorArguments, NormalTensorTensorArguments> Args>
void Build(const Args& args, Plan& plan) {
  const Term draws(plan, plan.PrivateTemporary(SumDtypeFor(args.out.dtype), args.out.shape()));
  AddDraws(plan, args, RandomStep::Kind::kNormal, 0, 1, draws.Value());
  draws.Of(args.mean).PlusProduct(draws, draws.Of(args.std)).Store(&args.out);
}

inline void Infer(const RReluWithNoiseArguments& args, Outputs& outputs) {
  if (args.training) RequireCount(&args.noise, args.self.Count(), "one for each element of self");
  outputs.Like(args.out, args.self);
}

inline void Build(const RReluWithNoiseArguments& args, Plan& plan) {
  const Real lower = args.lower.Exactly();
  const Real upper = args.upper.Exactly();
  const Term x(plan, args.self);
  const Term zero = x.Of(0);
  const Term fractions = args.training ? x.Of(Fractions(plan, args, args.self.shape())) : x.Of(0.5);
  const Term slopes = x.Of(x.Apply(kLeTensorFunction, {&zero})
                               .Choose(fractions * (upper - lower) + lower, x.Of(1))
                               .Value());
  (x * slopes).Store(&args.out);
  if (args.training) slopes.Store(&args.noise);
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

// Each draw picks the class whose stretch of the running sum it falls into.
inline void AddDrawsWithReplacement(const MultinomialArguments& args, Plan& plan) {
  AddRoutine(
      plan, CountBefore(args.self, args.self.rank - 1),
      {Read(args.self), Read(Fractions(plan, args, args.out.shape())), Write(args.out)},
      [](Given<double> chances, Given<double> fractions, Each<int64_t> out) {
        std::vector<double> sums(chances.size());
        std::partial_sum(chances.begin(), chances.end(), sums.begin());
        if (std::ranges::min(chances) < 0 || !std::isfinite(sums.back()) || sums.back() == 0)
          FailInvalid("self has a row with a negative element, or whose sum is 0 or not finite");
        for (size_t i = 0; i < out.size(); ++i)
          out[i] = std::upper_bound(sums.begin(), sums.end() - 1, fractions[i] * sums.back()) -
                   sums.begin();
      });
}

// Each class waits an exponential time, with its chance as the rate, and the first ones are drawn.
inline void Build(const MultinomialArguments& args, Plan& plan) {
  if (args.replacement || args.numsamples == 1) return AddDrawsWithReplacement(args, plan);
  const size_t last = args.self.rank - 1;
  const Term fractions(plan, Fractions(plan, args, args.self.shape()));
  const Tensor times =
      ((fractions * -1).Apply(kLog1pFunction) * -1 / fractions.Of(args.self)).Value();
  const Tensor order = plan.PrivateTemporary(ACL_INT64, times.shape());
  plan.Add(SortStep(), {Read(times), Write(order)});
  plan.Copy(Narrowed(order, last, 0, args.numsamples), args.out);
}

template <OneOf<DropoutGenMaskArguments, DropoutGenMaskV2Arguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireProbability(args.prob);
  outputs.Accept(args.out);
  int64_t count = 1;
  for (const int64_t length : args.shape) {
    RequireWithin("an element of shape", length, 0, kMaxViewSize);
    count = CheckedProduct(count, length);
  }
  RequireBitFor(args.out, count);
}

template <OneOf<DropoutGenMaskArguments, DropoutGenMaskV2Arguments> Args>
void Build(const Args& args, Plan& plan) {
  AddDraws(plan, args, RandomStep::Kind::kBits, args.prob, 0, args.out);
}

inline void Infer(const DropoutDoMaskArguments& args, Outputs& outputs) {
  RequireProbability(args.prob);
  RequireBitFor(args.mask, args.self.Count());
  outputs.Like(args.out, args.self);
}

inline void Build(const DropoutDoMaskArguments& args, Plan& plan) {
  const Term x(plan, args.self);
  x.Of(UnpackedBits(plan, args.mask, args.self.shape()))
      .Choose(x / (1 - args.prob), x.Of(0))
      .Store(&args.out);
}

}  // namespace foothill
