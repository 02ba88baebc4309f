// Infer and Build for what is found in sorted lines: medians, places and distinct values.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ops/routine.h"
#include "ops/search/rows.h"
#include "runtime/descriptors.h"

namespace foothill {

template <class Args>
concept MedianRow = NameHas<Args>("Median");

template <MedianRow Args>
void Infer(const Args& args, Outputs& outputs) {
  Shape shape;
  if constexpr (requires { args.dim; }) {
    const Tensor lines = MovedLast(args.self, DimensionOf(args.self, args.dim));
    RequireWithin("the length of dim", lines.dims[lines.rank - 1], 1, kMaxViewSize);
    outputs.Shaped(&args.indices, shape.Append(lines.shape().first(lines.rank - 1)), ACL_INT64);
  }
  outputs.Shaped(&args.out, shape, args.self.dtype);
}

inline void AddMedians(Plan& plan, const Tensor& lines, bool skips_nans, const Tensor& out,
                       const Tensor* indices) {
  if (lines.Count() == 0) return plan.Fill(out, NAN);
  const size_t last = lines.rank - 1;
  const Tensor order = plan.PrivateTemporary(ACL_INT64, lines.shape());
  const Tensor places = plan.PrivateTemporary(ACL_INT64, lines.shape().first(last));
  plan.Add(SortStep(), {Read(lines), Write(order)});
  AddRoutine(plan, places.Count(), {Read(lines), Read(order), Write(places)},
             [skips_nans](Given<float> x, Given<int64_t> sorted, Each<int64_t> place) {
               const int64_t numbers =
                   std::ranges::count_if(x, [](float each) { return !std::isnan(each); });
               place[0] =
                   sorted[skips_nans || numbers == std::ssize(x) ? (numbers - 1) / 2 : numbers];
             });
  plan.Add(IndexStep{IndexStep::Kind::kGather, last, 0},
           {Read(lines), Read(places), Write(Reshaped(plan, out, places.shape()))});
  if (indices != nullptr) plan.Copy(places, Reshaped(plan, *indices, places.shape()));
}

template <MedianRow Args>
void Build(const Args& args, Plan& plan) {
  if constexpr (requires { args.dim; }) {
    AddMedians(plan, MovedLast(args.self, DimensionOf(args.self, args.dim)), NameHas<Args>("Nan"),
               args.out, &args.indices);
  } else {
    AddMedians(plan, Reshaped(plan, args.self, Shape{args.self.Count()}), NameHas<Args>("Nan"),
               args.out, nullptr);
  }
}

template <OneOf<SearchSortedArguments, SearchSortedsArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const Argument& sorted = args.sortedSequence;
  if (args.sorter != nullptr) RequireShapeOf(*args.sorter, sorted);
  TensorView sought;
  if constexpr (std::is_same_v<Args, SearchSortedArguments>) {
    RequireRank(sorted, 1);
    sought = args.self;
    if (sorted.rank > 1)
      RequireShape(args.self,
                   Shape()
                       .Append(sorted.shape().first(sorted.rank - 1))
                       .Append(WithDimensions(args.self).shape().last(1)),
                   "a row for each of sortedSequence");
  } else {
    RequireRank(sorted, 1, 1);
  }
  outputs.Expect(args.out, {.like = sought,
                            .dtype = args.outInt32 ? ACL_INT32 : ACL_INT64,
                            .shape_reason = "like self",
                            .dtype_reason = "as outInt32 says"});
}

inline void AddSearches(Plan& plan, const Tensor& sequence, const Tensor* sorter,
                        const Tensor& sought, bool is_right, const Tensor& out) {
  const Tensor sorted = Copied(plan, sequence, sought.dtype);
  WithWideNumber(sought.dtype, [&]<class T>(T /*number*/) {
    AddRoutine(
        plan, CountBefore(sorted, sorted.rank - 1),
        {Read(sorted), Read(OrAbsent(sorter)), Read(sought), Write(out)},
        [is_right](Given<T> row, Given<int64_t> order, Given<T> values, Each<int64_t> places) {
          for (const int64_t index : order) RequireIndex(index, std::ssize(row));
          for (size_t i = 0; i < values.size(); ++i) {
            for (int64_t end = std::ssize(row); places[i] < end;) {
              const int64_t middle = std::midpoint(places[i], end);
              const T there = row[order.empty() ? middle : order[middle]];
              if (is_right ? there > values[i] : there >= values[i]) {
                end = middle;
              } else {
                places[i] = middle + 1;
              }
            }
          }
        });
  });
}

inline void Build(const SearchSortedArguments& args, Plan& plan) {
  AddSearches(plan, args.sortedSequence, args.sorter,
              Copied(plan, args.self, PromotedDtypeOf(args.all)), args.right, args.out);
}

inline void Build(const SearchSortedsArguments& args, Plan& plan) {
  AddSearches(plan, args.sortedSequence, args.sorter,
              plan.Number(PromotedDtypeOf(args.all), args.self.Exactly()), args.right, args.out);
}

// Finds the distinct slices of a tensor, which has `outer` elements before them and `inner` after.
struct Distinction {
  template <class T>
  void Run(Given<T> x, Each<T> values, Each<int64_t> inverse, Each<int64_t> counts) const {
    const auto element = [&](int64_t slice, int64_t i) {
      return x[(i / inner * length + slice) * inner + i % inner];
    };
    // A NaN is sorted last, and equals nothing.
    const auto goes_before = [&](int64_t a, int64_t b) {
      for (int64_t i = 0; i < outer * inner; ++i) {
        const T left = element(a, i);
        const T right = element(b, i);
        if (std::isnan(left) != std::isnan(right)) return std::isnan(right);
        if (left < right || right < left) return left < right;
      }
      return false;
    };
    std::vector<int64_t> order(length);
    std::iota(order.begin(), order.end(), 0);
    if (sorts) std::ranges::stable_sort(order, goes_before);
    std::vector<int64_t> firsts;
    for (const int64_t slice : order) {
      bool is_new = firsts.empty();
      for (int64_t i = 0; i < outer * inner && !is_new; ++i)
        is_new = element(slice, i) != element(firsts.back(), i);
      if (is_new) firsts.push_back(slice);
      const int64_t group = std::ssize(firsts) - 1;
      if (!inverse.empty()) inverse[slice] = group;
      if (!counts.empty()) counts[group] = is_new ? 1 : counts[group] + 1;
    }
    for (int64_t i = 0, done = 0; i < outer; ++i) {
      for (const int64_t slice : firsts) {
        std::copy_n(x.begin() + (i * length + slice) * inner, inner, values.begin() + done);
        done += inner;
      }
    }
    SetLength(values_handle, dim, std::ssize(firsts));
    if (!counts.empty()) SetLength(counts_handle, 0, std::ssize(firsts));
  }

  int64_t outer = 1;
  int64_t length = 0;
  int64_t inner = 1;
  size_t dim = 0;
  bool sorts = true;
  const aclTensor* values_handle = nullptr;
  const aclTensor* counts_handle = nullptr;
};

template <class Args>
concept UniqueRow = NameHas<Args>("Unique");

// Returns nothing if the slices are single elements.
template <UniqueRow Args>
std::optional<size_t> SlicedDimension(const Args& args) {
  constexpr int64_t kNoDimension = 1000;
  if constexpr (requires { args.dim; }) {
    if (args.dim != kNoDimension) return DimensionOf(args.self, args.dim);
  }
  return std::nullopt;
}

template <UniqueRow Args>
void Infer(const Args& args, Outputs& /*outputs*/) {
  const std::optional<size_t> dim = SlicedDimension(args);
  const int64_t slices = dim ? WithDimensions(args.self).dims[*dim] : args.self.Count();
  RequireRank(args.values, 1);
  RequireShape(args.values, dim ? Shape(args.self.shape()) : Shape{slices},
               "with room for every element");
  if (args.inverse.Count() != 0) RequireCount(&args.inverse, slices, "one for each slice");
  if constexpr (requires { args.counts; }) {
    if (args.counts.Count() != 0)
      RequireShape(args.counts, Shape{slices}, "with room for every slice");
  }
}

inline void AddDistinct(const Arguments& all, std::optional<size_t> dim, bool sorts, Plan& plan) {
  const Argument& self = all.tensors[0];
  const Argument* counts = all.tensors.size() > 3 ? &all.tensors[3] : nullptr;
  if (self.Count() == 0) return;
  const Distinction distinction{.outer = CountBefore(self, dim.value_or(0)),
                                .length = dim ? self.dims[*dim] : self.Count(),
                                .inner = dim ? self.Count() / CountBefore(self, *dim + 1) : 1,
                                .dim = dim.value_or(0),
                                .sorts = sorts,
                                .values_handle = all.tensors[1].handle,
                                .counts_handle = counts != nullptr ? counts->handle : nullptr};
  WithWideNumber(self.dtype, [&]<class T>(T /*number*/) {
    AddRoutine(
        plan, 1,
        {Read(self), Modify(all.tensors[1]), Write(all.tensors[2]), Modify(OrAbsent(counts))},
        [distinction](Given<T> x, Each<T> values, Each<int64_t> inverse, Each<int64_t> sizes) {
          distinction.Run(x, values, inverse, sizes);
        });
  });
}

template <UniqueRow Args>
void Build(const Args& args, Plan& plan) {
  AddDistinct(args.all, SlicedDimension(args), !NameHas<Args>("Consecutive"), plan);
}

}  // namespace foothill
