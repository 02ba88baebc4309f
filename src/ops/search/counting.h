// Infer and Build for the operators that count elements, or repeat them by a count.
#pragma once

#include <algorithm>
#include <cmath>

#include "ops/comparison/rows.h"
#include "ops/routine.h"
#include "ops/search/rows.h"

namespace foothill {

inline void Infer(const IsInScalarTensorArguments& args, Outputs& outputs) {
  outputs.Shaped(&args.out, {}, ACL_BOOL);
}

inline void Build(const IsInScalarTensorArguments& args, Plan& plan) {
  const aclDataType dtype = PromotedDtypeOf(args.all);
  const Tensor same = plan.PrivateTemporary(ACL_BOOL, args.testElements.shape());
  const Tensor count = plan.PrivateTemporary(ACL_INT64, {});
  plan.Map({&kEqTensorFunction, dtype},
           {args.testElements, plan.Number(dtype, args.element.Exactly())}, same);
  AddReduction(plan, {ReduceStep::Kind::kSum, ACL_INT64}, same, count);
  plan.Map({args.invert ? &kEqTensorFunction : &kNeTensorFunction, ACL_INT64},
           {count, plan.Number(ACL_INT64, 0)}, args.out);
}

inline void Infer(const IsInTensorScalarArguments& args, Outputs& outputs) {
  outputs.Expect(args.out,
                 {.like = args.element, .dtype = ACL_BOOL, .shape_reason = "like element"});
}

inline void Build(const IsInTensorScalarArguments& args, Plan& plan) {
  const aclDataType dtype = PromotedDtypeOf(args.all);
  plan.Map({args.invert ? &kNeTensorFunction : &kEqTensorFunction, dtype},
           {args.element, plan.Number(dtype, args.testElement.Exactly())}, args.out);
}

inline void Infer(const HistcArguments& args, Outputs& outputs) {
  RequireWithin("bins", args.bins, 1, kMaxViewSize);
  const Real width = args.max.Exactly() - args.min.Exactly();
  if (!std::isfinite(width) || width < 0)
    FailInvalid("min and max are {} and {}; they must be finite and in order", args.min.ToFloat(),
                args.max.ToFloat());
  outputs.Shaped(&args.out, Shape{args.bins}, args.self.dtype);
}

// PyTorch finds the bin in fp32 for such a tensor, which decides for an element near an edge.
inline void Build(const HistcArguments& args, Plan& plan) {
  WithReal(IsFloating(args.self.dtype) ? args.self.dtype : ACL_DOUBLE, [&]<class T>(T /*number*/) {
    const std::array given = {static_cast<T>(args.min.Exactly()),
                              static_cast<T>(args.max.Exactly())};
    AddRoutine(
        plan, 1, {Read(args.self), Write(args.out)}, [given](Given<T> x, Each<int64_t> counts) {
          auto [least, most] = given;
          if (least == most && !x.empty()) {
            least = std::ranges::min(x);
            most = std::ranges::max(x);
          }
          if (least == most) {
            least -= 1;
            most += 1;
          }
          if (!std::isfinite(most - least)) FailInvalid("the range of self is not finite");
          for (const T value : x) {
            if (!(value >= least && value <= most)) continue;
            const T bin = (value - least) * static_cast<T>(counts.size()) / (most - least);
            ++counts[static_cast<size_t>(std::fmin(bin, static_cast<double>(counts.size() - 1)))];
          }
        });
  });
}

inline void Infer(const BincountArguments& args, Outputs& outputs) {
  RequireRank(args.self, 1, 1);
  if (args.weights != nullptr) RequireShapeOf(*args.weights, args.self);
  outputs.Accept(args.out);
  RequireRank(args.out, 1, 1);
  RequireWithin("minlength", args.minlength, 0, args.out.dims[0]);
}

inline void Build(const BincountArguments& args, Plan& plan) {
  AddRoutine(plan, 1, {Read(args.self), Read(OrAbsent(args.weights)), Write(args.out)},
             [](Given<int64_t> x, Given<double> weights, Each<double> sums) {
               for (size_t i = 0; i < x.size(); ++i) {
                 RequireIndex(x[i], std::ssize(sums));
                 sums[x[i]] += weights.empty() ? 1 : weights[i];
               }
             });
}

// Writes 0, 1, 2 and so on, each as often as its repeat says. A single repeat serves all.
inline void AddRepeatedPlaces(Plan& plan, const Tensor& repeats, int64_t length,
                              const Tensor& out) {
  AddRoutine(
      plan, 1, {Read(repeats), Write(out)}, [length](Given<int64_t> times, Each<int64_t> places) {
        for (int64_t i = 0; i < length; ++i) {
          const int64_t count = times[times.size() == 1 ? 0 : i];
          RequireWithin("a repeat, which must fit into outputSize,", count, 0, std::ssize(places));
          std::ranges::fill(places.first(count), i);
          places = places.subspan(count);
        }
        if (!places.empty())
          FailInvalid("the repeats add up to {} less than outputSize", places.size());
      });
}

template <
    OneOf<RepeatInterleaveArguments, RepeatInterleaveIntArguments, RepeatInterleaveWithDimArguments>
        Args>
void Infer(const Args& args, Outputs& outputs) {
  Shape shape{args.self.Count()};
  size_t dim = 0;
  if constexpr (requires { args.dim; }) {
    shape = Shape(WithDimensions(args.self).shape());
    dim = DimensionOf(args.self, args.dim);
  }
  if constexpr (requires { args.repeats.rank; })
    RequireBroadcastsTo(args.repeats, Shape{shape[dim]});
  shape[dim] = args.outputSize;
  outputs.Expect(
      args.out,
      {.like = shape.AsView(), .dtype = args.self.dtype, .shape_reason = "as outputSize says"});
}

inline void AddRepeated(Plan& plan, const Tensor& in, size_t dim, const Tensor& repeats,
                        const Tensor& out) {
  if (out.Count() == 0) return;
  const Tensor places = plan.PrivateTemporary(ACL_INT64, Shape{out.dims[dim]});
  AddRepeatedPlaces(plan, repeats, in.dims[dim], places);
  AddGather(plan, in, dim, places, out);
}

inline void Build(const RepeatInterleaveArguments& args, Plan& plan) {
  AddRepeated(plan, Reshaped(plan, args.self, Shape{args.self.Count()}), 0, args.repeats, args.out);
}

inline void Build(const RepeatInterleaveIntArguments& args, Plan& plan) {
  AddRepeated(plan, Reshaped(plan, args.self, Shape{args.self.Count()}), 0,
              plan.Number(ACL_INT64, static_cast<Real>(args.repeats)), args.out);
}

inline void Build(const RepeatInterleaveWithDimArguments& args, Plan& plan) {
  AddRepeated(plan, WithDimensions(args.self), DimensionOf(args.self, args.dim), args.repeats,
              args.out);
}

inline void Infer(const RepeatInterleaveTensorArguments& args, Outputs& outputs) {
  RequireRank(args.repeats, 0, 1);
  outputs.Shaped(&args.out, Shape{args.outputSize}, args.repeats.dtype);
}

inline void Build(const RepeatInterleaveTensorArguments& args, Plan& plan) {
  AddRepeatedPlaces(plan, args.repeats, args.repeats.Count(), args.out);
}

inline void Infer(const RepeatInterleaveGradArguments& args, Outputs& outputs) {
  RequireRank(args.grad, 1);
  RequireRank(args.repeats, 1, 1);
  Shape shape(args.grad.shape());
  shape[DimensionOf(args.grad, args.dim)] = args.repeats.dims[0];
  outputs.Expect(args.out, {.like = shape.AsView(),
                            .dtype = args.grad.dtype,
                            .shape_reason = "a slice for each repeat"});
}

inline void Build(const RepeatInterleaveGradArguments& args, Plan& plan) {
  plan.Fill(args.out, 0);
  if (args.grad.Count() == 0) return;
  const size_t dim = DimensionOf(args.grad, args.dim);
  const Tensor places = plan.PrivateTemporary(ACL_INT64, Shape{args.grad.dims[dim]});
  AddRepeatedPlaces(plan, args.repeats, args.repeats.Count(), places);
  AddScatter(plan, args.out, dim, SpreadIndex(places, dim, args.grad), args.grad,
             IndexStep::Kind::kScatterAdd);
}

}  // namespace foothill
