// Infer and Build for the matmul family.
#pragma once

#include <algorithm>

#include "ops/matmul/rows.h"
#include "ops/term.h"

namespace foothill {

template <class Args>
concept ProductRow = OneOf<Args, MatmulArguments, MmArguments, BatchMatMulArguments, MvArguments>;

// Returns the shape that the leading dimensions of two tensors of matrices broadcast to.
inline Shape LeadingShape(const Argument& a, const Argument& b) {
  const auto leading = [](const TensorView& view) {
    return Shape(view.shape().first(std::max<size_t>(view.rank, 2) - 2)).AsView();
  };
  if (a.rank <= 2 && b.rank <= 2) return {};
  const std::optional<TensorView> both = Broadcast(leading(a), leading(b));
  if (both) return Shape(both->shape());
  FailInvalid("{} has shape {} and {} has shape {}, whose leading dimensions do not broadcast",
              a.Name(), ShapeText(a.shape()), b.Name(), ShapeText(b.shape()));
}

inline void RequireSameDepth(const Argument& left, const Argument& right) {
  if (left.dims[left.rank - 1] == right.dims[std::max<size_t>(right.rank, 2) - 2]) return;
  FailInvalid(
      "{} has shape {} and {} has shape {}; the first must have a column for each row of the "
      "second",
      left.Name(), ShapeText(left.shape()), right.Name(), ShapeText(right.shape()));
}

template <ProductRow Args>
void Infer(const Args& args, Outputs& outputs) {
  const Argument& left = args.self;
  const Argument& right = args.all.Tensor(1);
  if constexpr (std::is_same_v<Args, MatmulArguments>) {
    RequireRank(left, 1);
    RequireRank(right, 1);
  } else {
    const size_t rank = std::is_same_v<Args, BatchMatMulArguments> ? 3 : 2;
    const size_t right_rank = std::is_same_v<Args, MvArguments> ? 1 : rank;
    RequireRank(left, rank, rank);
    RequireRank(right, right_rank, right_rank);
  }
  RequireCubeMathType(args.cubeMathType);
  RequireSameDepth(left, right);
  Shape shape = LeadingShape(left, right);
  if (left.rank > 1) shape.Append(left.dims[left.rank - 2]);
  if (right.rank > 1) shape.Append(right.dims[right.rank - 1]);
  outputs.Expect(args.out, {.like = shape.AsView(),
                            .dtype = left.dtype == right.dtype ? left.dtype : ACL_FLOAT,
                            .shape_reason = "the product's shape",
                            .may_be_converted = true});
}

template <ProductRow Args>
void Build(const Args& args, Plan& plan) {
  const Tensor& right = args.all.Tensor(1);
  if (args.self.rank > 1 && right.rank > 1)
    return AddGemm(plan, args.self, right, kAbsent, args.out);
  Tensor out = args.out;
  if (right.rank == 1) out = Inserted(out, out.rank);
  if (args.self.rank == 1) out = Inserted(out, out.rank - 1);
  AddGemm(plan, args.self.rank == 1 ? Inserted(args.self, 0) : Tensor(args.self),
          right.rank == 1 ? Inserted(right, 1) : right, kAbsent, out);
}

inline void Infer(const TransMatmulWeightArguments& /*args*/, Outputs& /*outputs*/) {}
inline void Build(const TransMatmulWeightArguments& /*args*/, Plan& /*plan*/) {}

// Returns the number of the weight's rows that each scale serves.
inline int64_t GroupOf(const WeightQuantBatchMatmulV2Arguments& args) {
  constexpr int64_t kEveryRow = kMaxViewSize;
  return args.antiquantGroupSize == 0 ? kEveryRow : args.antiquantGroupSize;
}

inline Shape ScalesShape(const WeightQuantBatchMatmulV2Arguments& args) {
  return {(args.weight.dims[0] - 1) / GroupOf(args) + 1, args.weight.dims[1]};
}

inline void Infer(const WeightQuantBatchMatmulV2Arguments& args, Outputs& outputs) {
  RefuseUnbuilt({args.quantScale, args.quantOffset});
  RequireRank(args.x, 2, 2);
  RequireRank(args.weight, 2, 2);
  RequireSameDepth(args.x, args.weight);
  RequireWithin("antiquantGroupSize", args.antiquantGroupSize, 0, INT32_MAX);
  if (args.antiquantGroupSize == 0) {
    RequireBroadcastsTo(args.antiquantScale, ScalesShape(args));
  } else if (args.weight.dims[0] != 0) {
    RequireShape(args.antiquantScale, ScalesShape(args), "a row for each group");
  }
  if (args.antiquantOffset != nullptr) RequireShapeOf(*args.antiquantOffset, args.antiquantScale);
  if (args.bias != nullptr) RequireBroadcastsTo(*args.bias, Shape{1, args.weight.dims[1]});
  outputs.Expect(args.y, {.like = Shape{args.x.dims[0], args.weight.dims[1]}.AsView(),
                          .dtype = args.x.dtype,
                          .shape_reason = "the product's shape"});
}

inline void Build(const WeightQuantBatchMatmulV2Arguments& args, Plan& plan) {
  if (args.x.Count() == 0 || args.y.Count() == 0)
    return AddGemm(plan, args.x, kAbsent, OrAbsent(args.bias), args.y);
  QuantizedGemmStep step{.group = GroupOf(args), .is_int4 = args.weight.dtype == ACL_INT4};
  Tensor weight = args.weight;
  if (step.is_int4) {
    weight = {args.weight.SpannedBytes(), weight.buffer};
    step.first = args.weight.offset - 2 * weight.offset;
    step.row_stride = args.weight.dims[0] == 1 ? 0 : args.weight.strides[0];
    step.column_stride = args.weight.dims[1] == 1 ? 0 : args.weight.strides[1];
  }
  const Shape scales = ScalesShape(args);
  plan.Add(
      step,
      {Read(args.x), Read(weight), Read(Expanded(args.antiquantScale, scales)),
       Read(args.antiquantOffset != nullptr ? Expanded(*args.antiquantOffset, scales) : kAbsent),
       Read(args.bias != nullptr ? Expanded(*args.bias, args.y.shape()) : kAbsent), Write(args.y)});
}

inline void Infer(const TriangularSolveArguments& args, Outputs& outputs) {
  RequireRank(args.self, 2);
  RequireRank(args.a, 2);
  if (args.a.dims[args.a.rank - 1] != args.a.dims[args.a.rank - 2])
    FailInvalid("a has shape {}; its matrices must be square", ShapeText(args.a.shape()));
  RequireSameDepth(args.a, args.self);
  for (const auto& [out, in] : {std::pair(&args.x, &args.self), std::pair(&args.aCopy, &args.a)}) {
    outputs.Expect(*out,
                   {.like = LeadingShape(args.self, args.a).Append(in->shape().last(2)).AsView(),
                    .dtype = in->dtype,
                    .shape_reason = "with the leading dimensions broadcast"});
  }
}

// An upper triangular system is a lower one with its unknowns and equations in reverse order.
inline void Build(const TriangularSolveArguments& args, Plan& plan) {
  const size_t rows = args.x.rank - 2;
  Tensor a = Expanded(args.a, args.aCopy.shape());
  Tensor b = Expanded(args.self, args.x.shape());
  Tensor x = args.x;
  plan.Copy(a, args.aCopy);
  if (args.transpose) a = Transposed(a, rows, rows + 1);
  if (args.upper != args.transpose) {
    a = Flipped(Flipped(a, rows), rows + 1);
    b = Flipped(b, rows);
    x = Flipped(x, rows);
  }
  plan.Add(SolveStep{args.unitriangular}, {Read(b), Read(a), Write(x)});
}

template <OneOf<AddmmArguments, BaddbmmArguments, AddmvArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const Argument& left = args.all.Tensor(1);
  const Argument& right = args.all.Tensor(2);
  const size_t rank = std::is_same_v<Args, BaddbmmArguments> ? 3 : 2;
  const size_t right_rank = std::is_same_v<Args, AddmvArguments> ? 1 : rank;
  RequireRank(left, rank, rank);
  RequireRank(right, right_rank, right_rank);
  RequireCubeMathType(args.cubeMathType);
  RequireSameDepth(left, right);
  Shape shape = LeadingShape(left, right).Append(left.dims[rank - 2]);
  if (right_rank > 1) shape.Append(right.dims[rank - 1]);
  RequireBroadcastsTo(args.self, shape);
  outputs.Expect(args.out, {.like = shape.AsView(),
                            .dtype = left.dtype,
                            .shape_reason = "the product's shape",
                            .may_be_converted = true});
}

template <class Args>
void AddScaledGemm(const Args& args, Plan& plan, const Tensor& self, const Tensor& left,
                   const Tensor& right, const Tensor& out) {
  const Real alpha = args.alpha.Exactly();
  const Real beta = args.beta.Exactly();
  const Term added(plan, self);
  const Tensor bias = beta == 0 ? kAbsent : (beta == 1 ? added : added * beta).Value();
  if (alpha == 1) return AddGemm(plan, left, right, bias, out);
  const Tensor product = plan.PrivateTemporary(ACL_FLOAT, out.shape());
  AddGemm(plan, left, right, kAbsent, product);
  const Term scaled = added.Of(product) * alpha;
  (beta == 0 ? scaled : scaled + added.Of(bias)).Store(&out);
}

template <OneOf<AddmmArguments, BaddbmmArguments> Args>
void Build(const Args& args, Plan& plan) {
  AddScaledGemm(args, plan, args.self, args.all.Tensor(1), args.all.Tensor(2), args.out);
}

inline void Build(const AddmvArguments& args, Plan& plan) {
  AddScaledGemm(args, plan, Inserted(args.self, args.self.rank), args.mat, Inserted(args.vec, 1),
                Inserted(args.out, 1));
}

inline void Infer(const AddbmmArguments& args, Outputs& outputs) {
  RequireRank(args.batch1, 3, 3);
  RequireRank(args.batch2, 3, 3);
  RequireCubeMathType(args.cubeMathType);
  RequireShape(args.batch2, Shape{args.batch1.dims[0], args.batch1.dims[2], args.batch2.dims[2]},
               "to suit batch1");
  const Shape shape{args.batch1.dims[1], args.batch2.dims[2]};
  RequireBroadcastsTo(args.self, shape);
  outputs.Expect(args.out, {.like = shape.AsView(),
                            .dtype = args.batch1.dtype,
                            .shape_reason = "the product's shape",
                            .may_be_converted = true});
}

inline void Build(const AddbmmArguments& args, Plan& plan) {
  const int64_t depth = CheckedProduct(args.batch1.dims[0], args.batch1.dims[2]);
  AddScaledGemm(args, plan, args.self,
                Reshaped(plan, Transposed(args.batch1, 0, 1), Shape{args.out.dims[0], depth}),
                Reshaped(plan, args.batch2, Shape{depth, args.out.dims[1]}), args.out);
}

inline void Infer(const DotArguments& args, Outputs& outputs) {
  RequireRank(args.self, 1, 1);
  RequireShapeOf(args.tensor, args.self);
  outputs.Shaped(&args.out, {}, args.self.dtype);
}

inline void Build(const DotArguments& args, Plan& plan) {
  AddGemm(plan, Inserted(args.self, 0), Inserted(args.tensor, 1), kAbsent,
          Reshaped(plan, args.out, Shape{1, 1}));
}

inline void Infer(const AddrArguments& args, Outputs& outputs) {
  RequireRank(args.vec1, 1, 1);
  RequireRank(args.vec2, 1, 1);
  const Shape shape{args.vec1.dims[0], args.vec2.dims[0]};
  RequireBroadcastsTo(args.self, shape);
  outputs.Expect(
      args.out,
      {.like = shape.AsView(), .dtype = args.self.dtype, .shape_reason = "the product's shape"});
}

inline void Build(const AddrArguments& args, Plan& plan) {
  const Term self(plan, args.self);
  (args.beta.Exactly() == 0 ? self.Of(0) : self * args.beta.Exactly())
      .PlusProduct(self.Of(Inserted(args.vec1, 1)), self.Of(args.vec2), args.alpha.Exactly())
      .Store(&args.out);
}

}  // namespace foothill
