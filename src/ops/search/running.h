// Infer and Build for running extremes and products.
#pragma once

#include <cmath>

#include "ops/routine.h"
#include "ops/search/rows.h"

namespace foothill {

template <OneOf<CummaxArguments, CumminArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  DimensionOf(args.self, args.dim);
  outputs.Like(args.values, args.self);
  outputs.Expect(args.indices, {.like = args.self,
                                .dtype = ACL_INT64,
                                .shape_reason = "like self",
                                .may_be_converted = true});
}

inline void AddRunningExtremes(const Arguments& all, bool is_max, Plan& plan) {
  const size_t dim = DimensionOf(all.Tensor(0), all.Get<int64_t>(1));
  const Tensor lines = MovedLast(all.Tensor(0), dim);
  const Tensor places = MovedLast(all.Tensor(3), dim);
  WithWideNumber(lines.dtype, [&]<class T>(T /*number*/) {
    AddRoutine(plan, CountBefore(lines, lines.rank - 1), {Read(lines), Write(places)},
               [is_max](Given<T> x, Each<int64_t> best) {
                 for (int64_t i = 1; i < std::ssize(x); ++i) {
                   const T so_far = x[best[i - 1]];
                   const bool wins = std::isnan(x[i]) || (is_max ? x[i] >= so_far : x[i] <= so_far);
                   best[i] = wins ? i : best[i - 1];
                 }
               });
  });
  plan.Add(IndexStep{IndexStep::Kind::kGather, lines.rank - 1},
           {Read(lines), Read(places), Write(MovedLast(all.Tensor(2), dim))});
}

template <OneOf<CummaxArguments, CumminArguments> Args>
void Build(const Args& args, Plan& plan) {
  AddRunningExtremes(args.all, std::is_same_v<Args, CummaxArguments>, plan);
}

inline size_t DimensionOf(const CumprodArguments& args) {
  RequireWhole(args.dim, "dim");
  return DimensionOf(args.self, static_cast<int64_t>(WrappedInteger(args.dim.Exactly())));
}

inline void Infer(const CumprodArguments& args, Outputs& outputs) {
  DimensionOf(args);
  outputs.Expect(args.out, {.like = args.self,
                            .dtype = NumberDtype(args.dtype),
                            .shape_reason = "like self",
                            .dtype_reason = "as dtype says"});
}

inline void Build(const CumprodArguments& args, Plan& plan) {
  const Tensor lines = Copied(plan, MovedLast(args.self, DimensionOf(args)), args.out.dtype);
  WithWideNumber(lines.dtype, [&]<class T>(T /*number*/) {
    AddRoutine(plan, CountBefore(lines, lines.rank - 1),
               {Read(lines), Write(MovedLast(args.out, DimensionOf(args)))},
               [](Given<T> x, Each<T> products) {
                 // Unsigned numbers wrap as the signed ones must.
                 std::conditional_t<std::is_integral_v<T>, uint64_t, T> product = 1;
                 for (size_t i = 0; i < x.size(); ++i)
                   products[i] = static_cast<T>(product *= x[i]);
               });
  });
}

}  // namespace foothill
