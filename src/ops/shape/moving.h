// Infer and Build for the operators that copy views of their input to views of their output.
#pragma once

#include <algorithm>
#include <bitset>

#include "ops/shape/rows.h"
#include "ops/steps.h"

namespace foothill {

inline void ExpectShape(const Argument& out, const Argument& self, const Shape& shape,
                        std::string_view reason, Outputs& outputs) {
  outputs.Expect(out, {.like = shape.AsView(), .dtype = self.dtype, .shape_reason = reason});
}

inline bool IsSkippedByCat(const Argument& tensor) {
  return tensor.rank == 1 && tensor.dims[0] == 0;
}

inline void Infer(const CatArguments& args, Outputs& outputs) {
  const auto first = std::ranges::find_if_not(args.tensors, IsSkippedByCat);
  Shape shape{0};
  if (first != args.tensors.end()) {
    RequireRank(*first, 1);
    const size_t dim = DimensionOf(*first, args.dim);
    shape = Shape(first->shape());
    shape[dim] = 0;
    for (const Argument& part : args.tensors) {
      if (IsSkippedByCat(part)) continue;
      Shape own = shape;
      own[dim] = part.dims[dim];
      RequireShape(part, own, "like the others in all dimensions but dim");
      RequireWithin("the joined length", own[dim], 0, kMaxViewSize - shape[dim]);
      shape[dim] += own[dim];
    }
  }
  outputs.Expect(args.out, {.like = shape.AsView(),
                            .dtype = PromotedDtypeOf(args.all),
                            .shape_reason = "the tensors joined",
                            .may_be_converted = true});
}

inline void Build(const CatArguments& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  const size_t dim = DimensionOf(args.out, args.dim);
  for (int64_t start = 0; const Argument& part : args.tensors) {
    if (part.Count() == 0) continue;
    plan.Copy(part, Narrowed(args.out, dim, start, part.dims[dim]));
    start += part.dims[dim];
  }
}

inline Tensor SourceOf(const SliceArguments& args) {
  RequireRank(args.self, 1);
  RequireWithin("step", args.step, 1, INT64_MAX);
  const size_t dim = DimensionOf(args.self, args.dim);
  const int64_t length = args.self.dims[dim];
  const auto bound = [&](int64_t at) {
    return std::clamp<int64_t>(at < 0 ? at + length : at, 0, length);
  };
  const int64_t span = bound(args.end) - bound(args.start);
  return Narrowed(args.self, dim, bound(args.start), span > 0 ? (span - 1) / args.step + 1 : 0,
                  args.step);
}

inline Tensor SourceOf(const PermuteArguments& args) {
  Tensor source = args.self;
  std::bitset<kMaxRank> seen;
  for (size_t i = 0; i < args.dims.size() && i < source.rank; ++i) {
    const size_t dim = DimensionOf(args.self, args.dims[i], "an element of dims");
    source.dims[i] = args.self.dims[dim];
    source.strides[i] = args.self.strides[dim];
    seen.set(dim);
  }
  if (args.dims.size() != source.rank || seen.count() != source.rank)
    FailInvalid("dims is {}; it must name each of self's {} dimensions once", ShapeText(args.dims),
                source.rank);
  return source;
}

template <OneOf<SliceArguments, PermuteArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  ExpectShape(args.out, args.self, Shape(SourceOf(args).shape()), "as the other arguments give",
              outputs);
}

template <OneOf<SliceArguments, PermuteArguments> Args>
void Build(const Args& args, Plan& plan) {
  plan.Copy(SourceOf(args), args.out);
}

inline void Infer(const RepeatArguments& args, Outputs& outputs) {
  RequireWithin("the length of repeats", std::ssize(args.repeats),
                static_cast<int64_t>(args.self.rank), kMaxRank);
  Shape shape(args.repeats);
  for (const int64_t times : args.repeats)
    RequireWithin("an element of repeats", times, 0, kMaxViewSize);
  for (size_t own = 0, dim = shape.size() - args.self.rank; dim < shape.size(); ++own, ++dim)
    shape[dim] = CheckedProduct(shape[dim], args.self.dims[own]);
  ExpectShape(args.out, args.self, shape, "self's shape times repeats", outputs);
}

// Repeats `from` along a dimension, where `to` is longer by a whole factor: as a whole, or slice by
// slice. This needs room for one more dimension, so those of length 1 are dropped, or else
// the shortest is walked.
inline void AddRepetition(Plan& plan, Tensor from, Tensor to, size_t dim, bool is_by_slice) {
  for (size_t i = to.rank; i-- > 0;) {
    if (to.dims[i] != 1 || i == dim) continue;
    from = Selected(from, i, 0);
    to = Selected(to, i, 0);
    dim -= i < dim ? 1 : 0;
  }
  if (to.rank == kMaxRank) {
    size_t shortest = dim == 0 ? 1 : 0;
    for (size_t i = 0; i < to.rank; ++i)
      shortest = i != dim && to.dims[i] < to.dims[shortest] ? i : shortest;
    for (int64_t at = 0; at < to.dims[shortest]; ++at)
      AddRepetition(plan, Narrowed(from, shortest, at, 1), Narrowed(to, shortest, at, 1), dim,
                    is_by_slice);
    return;
  }
  const int64_t length = from.dims[dim];
  const int64_t times = to.dims[dim] / length;
  plan.Copy(Inserted(from, is_by_slice ? dim + 1 : dim),
            is_by_slice ? Split(to, dim, length, times) : Split(to, dim, times, length));
}

// The first tile is copied, and then what is done so far is repeated along one dimension at a time.
inline void Build(const RepeatArguments& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  Tensor tile = args.self;
  while (tile.rank < args.out.rank) tile = Inserted(tile, 0);
  Tensor done = args.out;
  for (size_t dim = 0; dim < tile.rank; ++dim) {
    if (tile.dims[dim] != 1) done.dims[dim] = tile.dims[dim];
  }
  plan.Copy(tile, done);
  for (size_t dim = tile.rank; dim-- > 0;) {
    const int64_t rest = args.out.dims[dim] - done.dims[dim];
    if (rest == 0) continue;
    AddRepetition(plan, done, Narrowed(done, dim, done.dims[dim], rest), dim, false);
    done.dims[dim] += rest;
  }
}

inline void Infer(const RepeatInterleaveIntWithDimArguments& args, Outputs& outputs) {
  RequireWithin("repeats", args.repeats, 0, kMaxViewSize);
  const size_t dim = DimensionOf(args.self, args.dim);
  Shape shape(WithDimensions(args.self).shape());
  shape[dim] = CheckedProduct(shape[dim], args.repeats);
  if (args.outputSize != shape[dim])
    FailInvalid("outputSize is {}; it must be {}, the new length of dim", args.outputSize,
                shape[dim]);
  ExpectShape(args.out, args.self, shape, "self's shape with dim repeated", outputs);
}

inline void Build(const RepeatInterleaveIntWithDimArguments& args, Plan& plan) {
  if (args.out.Count() != 0)
    AddRepetition(plan, WithDimensions(args.self), args.out, DimensionOf(args.self, args.dim),
                  true);
}

inline void Infer(const RollArguments& args, Outputs& outputs) {
  if (args.shifts.size() != std::max<size_t>(args.dims.size(), 1)) {
    FailInvalid(
        "shifts has {} elements, and dims has {}; there must be a shift for each dim, or one for "
        "none",
        args.shifts.size(), args.dims.size());
  }
  for (const int64_t dim : args.dims) DimensionOf(args.self, dim, "an element of dims");
  outputs.Like(args.out, args.self);
}

// Each shift is from 0 up to its dimension's length, and cuts the copy in two.
inline void AddRolled(Plan& plan, const Tensor& from, const Tensor& to, Shape shifts) {
  for (size_t dim = 0; dim < shifts.size(); ++dim) {
    const int64_t shift = std::exchange(shifts[dim], 0);
    if (shift == 0) continue;
    const int64_t rest = from.dims[dim] - shift;
    AddRolled(plan, Narrowed(from, dim, 0, rest), Narrowed(to, dim, shift, rest), shifts);
    return AddRolled(plan, Narrowed(from, dim, rest, shift), Narrowed(to, dim, 0, shift), shifts);
  }
  plan.Copy(from, to);
}

inline void Build(const RollArguments& args, Plan& plan) {
  const int64_t count = args.self.Count();
  if (count <= 1) return plan.Copy(args.self, args.out);
  const Shape shape = args.dims.empty() ? Shape{count} : Shape(args.self.shape());
  Shape shifts;
  while (shifts.size() < shape.size()) shifts.Append(0);
  for (size_t i = 0; i < args.shifts.size(); ++i) {
    const size_t dim = args.dims.empty() ? 0 : DimensionOf(args.self, args.dims[i]);
    const int64_t length = shape.begin()[dim];
    shifts[dim] = (shifts[dim] + args.shifts[i] % length + length) % length;
  }
  const Tensor from = Reshaped(plan, args.self, shape);
  WriteReshaped(plan, args.out, shape,
                [&](const Tensor& to) { AddRolled(plan, from, to, shifts); });
}

inline void Infer(const ConstantPadNdArguments& args, Outputs& outputs) {
  if (args.pad.size() % 2 != 0 || args.pad.size() > 2 * args.self.rank) {
    FailInvalid("pad has {} elements; it must have a pair for each of up to {} dimensions",
                args.pad.size(), args.self.rank);
  }
  Shape shape(args.self.shape());
  for (size_t i = 0; i < args.pad.size(); ++i) {
    int64_t& length = shape[shape.size() - 1 - i / 2];
    RequireWithin("a padded dimension's length", length, 0, 2 * kMaxViewSize);
    const int64_t own = args.self.dims[shape.size() - 1 - i / 2];
    RequireWithin("an element of pad", args.pad[i], -std::min(own, length), kMaxViewSize);
    length += args.pad[i];
  }
  ExpectShape(args.out, args.self, shape, "self's shape with the padding", outputs);
}

inline void Build(const ConstantPadNdArguments& args, Plan& plan) {
  std::array<int64_t, kMaxRank> corner{};
  for (size_t i = 0; i < args.pad.size(); i += 2) corner[args.self.rank - 1 - i / 2] = args.pad[i];
  AddPadded(plan, args.self, corner, args.value.Exactly(), args.out);
}

inline void Infer(const StackArguments& args, Outputs& outputs) {
  for (const Argument& part : args.tensors) RequireShapeOf(part, args.tensors[0]);
  const Tensor first = Inserted(args.tensors[0], 0, std::ssize(args.tensors));
  outputs.Expect(args.out,
                 {.like = Shape(Moved(first, 0, DimensionOf(first, args.dim)).shape()).AsView(),
                  .dtype = PromotedDtypeOf(args.all),
                  .shape_reason = "the tensors stacked",
                  .may_be_converted = true});
}

inline void Build(const StackArguments& args, Plan& plan) {
  for (int64_t i = 0; const Argument& part : args.tensors)
    plan.Copy(part, Selected(args.out, DimensionOf(args.out, args.dim), i++));
}

inline void Infer(const FlipArguments& args, Outputs& outputs) {
  for (const int64_t dim : args.dims) DimensionOf(args.self, dim, "an element of dims");
  outputs.Like(args.out, args.self);
}

inline void Build(const FlipArguments& args, Plan& plan) {
  Tensor source = WithDimensions(args.self);
  for (const int64_t dim : args.dims) source = Flipped(source, DimensionOf(args.self, dim));
  plan.Copy(source, WithDimensions(args.out));
}

inline void Infer(const ChannelShuffleArguments& args, Outputs& outputs) {
  RequireRank(args.self, 3, kMaxRank - 1);
  if (args.groups < 1 || args.self.dims[1] % args.groups != 0)
    FailInvalid("groups is {}; it must divide the {} channels", args.groups, args.self.dims[1]);
  outputs.Like(args.out, args.self);
}

inline void Build(const ChannelShuffleArguments& args, Plan& plan) {
  const int64_t each = args.self.dims[1] / args.groups;
  plan.Copy(Transposed(Split(args.self, 1, args.groups, each), 1, 2),
            Split(args.out, 1, each, args.groups));
}

}  // namespace foothill
