// Infer and Build for NumPy's indexing by several tensors.
#pragma once

#include "ops/indexing/rows.h"
#include "ops/steps.h"

namespace foothill {

MapKernel NextPlaceKernel(aclDataType dtype);

inline constexpr MapFunction kNextPlaceFunction = {.kernel = NextPlaceKernel};

// The dimensions that have an index become one, which one index then picks from.
class Subscript {
 public:
  Subscript(const Argument& self, std::span<const Argument> indices) : table_(self) {
    RequireWithin("the number of indices", std::ssize(indices), 1, static_cast<int64_t>(self.rank));
    std::vector<size_t> dims;
    for (const Argument& index : indices) {
      const bool is_integer = index.dtype == ACL_INT32 || index.dtype == ACL_INT64;
      const bool is_empty = index.rank == 1 && index.dims[0] == 0;
      if (is_empty && (!is_integer || (index.dtype == self.dtype && &index != &indices.back())))
        continue;
      if (!is_integer)
        FailDtype("{} has dtype {}; it must be int32 or int64", index.Name(), NameOf(index.dtype));
      const std::optional<TensorView> both = Broadcast(picks_, index);
      if (!both || !FitsSizeLimit(*both))
        FailInvalid("{} has shape {}, which does not broadcast with the other indices",
                    index.Name(), ShapeText(index.shape()));
      picks_ = *both;
      indices_.push_back(&index);
      dims.push_back(static_cast<size_t>(index.member));
    }
    if (dims.empty()) FailInvalid("indices has no tensor of integers");
    // Indices that are not side by side put their dimensions first.
    dim_ = dims.back() - dims.front() + 1 == dims.size() ? dims.front() : 0;
    for (size_t i = 0; i < dims.size(); ++i) table_ = Moved(table_, dims[i], dim_ + i);
  }

  Shape PickedShape() const { return Around(picks_.shape()); }

  void AddPicks(Plan& plan, const Tensor& out) const {
    AddGather(plan, Reshaped(plan, table_, FlatShape()), dim_, Places(plan), out);
  }

  void AddPuts(Plan& plan, const Tensor& values, IndexStep::Kind kind) const {
    const Tensor list = Expanded(values, PickedShape());
    const bool is_view = TryToReshape(table_, FlatShape()).has_value();
    const Tensor flat = Reshaped(plan, table_, FlatShape());
    AddScatter(plan, flat, dim_, SpreadIndex(Places(plan), dim_, list), list, kind);
    if (!is_view) plan.Copy(Reshaped(plan, flat, table_.shape()), table_);
  }

 private:
  Shape Around(std::span<const int64_t> middle) const {
    return Shape(table_.shape().first(dim_))
        .Append(middle)
        .Append(table_.shape().subspan(dim_ + indices_.size()));
  }

  Shape FlatShape() const {
    int64_t count = 1;
    for (const int64_t length : table_.shape().subspan(dim_, indices_.size()))
      count = CheckedProduct(count, length);
    return Around(Shape{count});
  }

  Tensor Places(Plan& plan) const {
    const Tensor places = plan.PrivateTemporary(ACL_INT64, picks_.shape());
    for (size_t i = 0; i < indices_.size(); ++i) {
      plan.Map({&kNextPlaceFunction, ACL_INT64, {static_cast<Real>(table_.dims[dim_ + i])}},
               {i == 0 ? plan.Number(ACL_INT64, 0) : places, *indices_[i]}, places);
    }
    return places;
  }

  Tensor table_;
  size_t dim_ = 0;
  TensorView picks_;  // It has the shape that the indices broadcast to.
  std::vector<const Argument*> indices_;
};

inline void Infer(const IndexArguments& args, Outputs& outputs) {
  outputs.Expect(args.out, {.like = Subscript(args.self, args.indices).PickedShape().AsView(),
                            .dtype = args.self.dtype,
                            .shape_reason = "as the indices give"});
}

inline void Build(const IndexArguments& args, Plan& plan) {
  Subscript(args.self, args.indices).AddPicks(plan, args.out);
}

// Values may have more dimensions than their places, if those at the front have a length of 1.
inline Argument WithoutLeadingOnes(Argument values) {
  while (values.rank > 0 && values.dims[0] == 1)
    static_cast<Tensor&>(values) = Selected(values, 0, 0);
  return values;
}

inline void Infer(const IndexPutImplArguments& args, Outputs& /*outputs*/) {
  const Shape picked = Subscript(args.selfRef, args.indices).PickedShape();
  if (!FitsSizeLimit(picked.AsView()))
    FailInvalid("the indices pick more than the limit of 2^56 elements");
  RequireBroadcastsTo(WithoutLeadingOnes(args.values), picked);
}

inline void Build(const IndexPutImplArguments& args, Plan& plan) {
  Subscript(args.selfRef, args.indices)
      .AddPuts(plan, WithoutLeadingOnes(args.values),
               args.accumulate ? IndexStep::Kind::kScatterAdd : IndexStep::Kind::kScatter);
}

inline void Infer(const TakeArguments& args, Outputs& outputs) {
  outputs.Expect(args.out,
                 {.like = args.index, .dtype = args.self.dtype, .shape_reason = "like index"});
}

inline void Build(const TakeArguments& args, Plan& plan) {
  const Tensor places = plan.PrivateTemporary(ACL_INT64, args.index.shape());
  plan.Map({&kNextPlaceFunction, ACL_INT64, {static_cast<Real>(args.self.Count())}},
           {plan.Number(ACL_INT64, 0), args.index}, places);
  AddGather(plan, Reshaped(plan, args.self, Shape{args.self.Count()}), 0, places, args.out);
}

inline void Infer(const InplacePutArguments& args, Outputs& /*outputs*/) {
  RequireCount(&args.source, args.index.Count(), "one for each index");
}

// Scatters to a tensor that is seen as rows, each of which one place picks.
inline void AddPutRows(Plan& plan, const Tensor& table, const Shape& rows, const Tensor& places,
                       const Tensor& values, IndexStep::Kind kind) {
  const Tensor flat = Reshaped(plan, table, rows);
  const Tensor list = Reshaped(plan, values, Shape(places.shape()).Append(flat.dims[1]));
  AddScatter(plan, flat, 0, SpreadIndex(places, 0, list), list, kind);
  if (flat.buffer != table.buffer) plan.Copy(Reshaped(plan, flat, table.shape()), table);
}

inline void Build(const InplacePutArguments& args, Plan& plan) {
  const Tensor places = plan.PrivateTemporary(ACL_INT64, Shape{args.index.Count()});
  plan.Map({&kNextPlaceFunction, ACL_INT64, {static_cast<Real>(args.selfRef.Count())}},
           {plan.Number(ACL_INT64, 0), Reshaped(plan, args.index, places.shape())}, places);
  AddPutRows(plan, args.selfRef, {args.selfRef.Count(), 1}, places, args.source,
             args.accumulate ? IndexStep::Kind::kScatterAdd : IndexStep::Kind::kScatter);
}

inline void Infer(const ScatterNdUpdateArguments& args, Outputs& /*outputs*/) {
  RequireRank(args.indices, 1);
  const int64_t depth = args.indices.dims[args.indices.rank - 1];
  RequireWithin("the last length of indices", depth, 1, static_cast<int64_t>(args.varRef.rank));
  RequireShape(args.updates,
               Shape(args.indices.shape().first(args.indices.rank - 1))
                   .Append(args.varRef.shape().subspan(depth)),
               "a slice for each row of indices");
}

inline void Build(const ScatterNdUpdateArguments& args, Plan& plan) {
  if (args.updates.Count() == 0) return;
  const int64_t depth = args.indices.dims[args.indices.rank - 1];
  const Tensor indices = Reshaped(plan, args.indices, Shape{args.indices.Count() / depth, depth});
  const Tensor places = plan.PrivateTemporary(ACL_INT64, Shape{indices.dims[0]});
  plan.Fill(places, 0);
  for (int64_t dim = 0; dim < depth; ++dim)
    plan.Map({&kNextPlaceFunction, ACL_INT64, {static_cast<Real>(args.varRef.dims[dim])}},
             {places, Selected(indices, 1, dim)}, places);
  const int64_t width = args.updates.Count() / indices.dims[0];
  AddPutRows(plan, args.varRef, {args.varRef.Count() / width, width}, places, args.updates,
             IndexStep::Kind::kScatter);
}

}  // namespace foothill
