// Infer and Build for the linalg family.
#pragma once

#include "ops/arithmetic/rows.h"
#include "ops/blend/rows.h"
#include "ops/linalg/matrix.h"
#include "ops/linalg/rows.h"
#include "ops/norm.h"

namespace foothill {

// A tensor whose last two dimensions make its matrices.
struct Matrices {
  explicit Matrices(const Argument& tensor) {
    RequireRank(tensor, 2);
    leading.Append(tensor.shape().first(tensor.rank - 2));
    count = leading.AsView().Count();
    rows = tensor.dims[tensor.rank - 2];
    columns = tensor.dims[tensor.rank - 1];
  }

  int64_t Least() const { return std::min(rows, columns); }

  void Expect(Outputs& outputs, const Argument& out, const Shape& each, aclDataType dtype) const {
    outputs.Expect(out, {.like = Shape(leading).Append(each).AsView(),
                         .dtype = dtype,
                         .shape_reason = "as the matrices give"});
  }

  Shape leading;
  int64_t count;
  int64_t rows;
  int64_t columns;
};

template <OneOf<InverseArguments, SlogdetArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  const Matrices a(args.self);
  if (a.rows != a.columns)
    FailInvalid("self has shape {}; its matrices must be square", ShapeText(args.self.shape()));
  if constexpr (requires { args.out; }) {
    outputs.Like(args.out, args.self);
  } else {
    for (const Argument* out : {&args.sign, &args.log})
      a.Expect(outputs, *out, {}, args.self.dtype);
  }
}

inline void Build(const InverseArguments& args, Plan& plan) {
  const Matrices a(args.self);
  AddRoutine(plan, a.count, {Read(args.self), Write(args.out)},
             [size = a.rows](Given<double> x, Each<double> out) {
               DenseMatrix inverse(size, size);
               if (Eliminate({size, size, x}, inverse).sign == 0)
                 FailInvalid("a matrix is singular, and has no inverse");
               inverse.Store(out);
             });
}

inline void Build(const SlogdetArguments& args, Plan& plan) {
  const Matrices a(args.self);
  AddRoutine(plan, a.count, {Read(args.self), Write(args.sign), Write(args.log)},
             [size = a.rows](Given<double> x, Each<double> sign, Each<double> log) {
               DenseMatrix nothing(size, 0);
               const Determinant determinant = Eliminate({size, size, x}, nothing);
               sign[0] = determinant.sign;
               log[0] = determinant.log;
             });
}

enum QrMode : int64_t { kReducedQr, kCompleteQr, kOnlyR };

inline void Infer(const LinalgQrArguments& args, Outputs& outputs) {
  RequireWithin("mode", args.mode, kReducedQr, kOnlyR);
  const Matrices a(args.self);
  const int64_t inner = args.mode == kCompleteQr ? a.rows : a.Least();
  a.Expect(outputs, args.r, {inner, a.columns}, args.self.dtype);
  if (args.mode == kOnlyR) return outputs.Accept(args.q);
  a.Expect(outputs, args.q, {a.rows, inner}, args.self.dtype);
}

inline void Build(const LinalgQrArguments& args, Plan& plan) {
  const Matrices a(args.self);
  const int64_t width = args.mode == kOnlyR ? 0 : args.q.dims[args.q.rank - 1];
  if (width == 0 && args.r.Count() == 0) return;
  AddRoutine(plan, a.count, {Read(args.self), Write(width == 0 ? kAbsent : args.q), Write(args.r)},
             [a, width](Given<double> x, Each<double> q, Each<double> r) {
               DenseMatrix triangle(a.rows, a.columns, x);
               Triangulate(triangle, width).Store(q);
               triangle.Store(r);
             });
}

inline void Infer(const SvdArguments& args, Outputs& outputs) {
  const Matrices a(args.self);
  a.Expect(outputs, args.sigma, {a.Least()}, args.self.dtype);
  for (const auto& [out, length] : {std::pair(&args.u, a.rows), std::pair(&args.v, a.columns)}) {
    if (args.computeUV) {
      a.Expect(outputs, *out, {length, args.fullMatrices ? length : a.Least()}, args.self.dtype);
    } else {
      outputs.Accept(*out);
    }
  }
}

inline void Build(const SvdArguments& args, Plan& plan) {
  const Matrices a(args.self);
  const int64_t count =
      args.computeUV && args.fullMatrices ? std::max(a.rows, a.columns) : a.Least();
  if (count == 0) return;
  AddRoutine(plan, a.count,
             {Read(args.self), Write(args.sigma), Write(args.computeUV ? args.u : kAbsent),
              Write(args.computeUV ? args.v : kAbsent)},
             [a, count](Given<double> x, Each<double> sigma, Each<double> u, Each<double> v) {
               const DenseMatrix given(a.rows, a.columns, x);
               SingularValues found(a.rows > a.columns ? given.Transposed() : given, count);
               if (a.rows > a.columns) std::swap(found.left, found.right);
               for (int64_t i = 0; i < a.Least(); ++i) {
                 const std::span<double> column = found.right.Row(i);
                 if (std::ranges::max(column) >= -std::ranges::min(column)) continue;
                 for (DenseMatrix* each : {&found.left, &found.right})
                   DenseMatrix::AddTo(each->Row(i), -2, each->Row(i));
               }
               std::ranges::copy(found.values, sigma.begin());
               found.left.Transposed().Store(u);
               found.right.Transposed().Store(v);
             });
}

inline void Infer(const LinalgCrossArguments& args, Outputs& outputs) {
  const TensorView both = BroadcastInputsOf(args.all);
  RequireWithin("the length of dim", both.dims[DimensionOf(both, args.dim)], 3, 3);
  outputs.Expect(args.out,
                 {.like = both, .dtype = args.self.dtype, .shape_reason = "the inputs' shape"});
}

inline void Build(const LinalgCrossArguments& args, Plan& plan) {
  const size_t dim = DimensionOf(args.out, args.dim);
  const auto part = [&](const Tensor& vectors, int64_t i) {
    return Selected(Expanded(vectors, args.out.shape()), dim, i % 3);
  };
  const Tensor product =
      plan.PrivateTemporary(SumDtypeFor(args.out.dtype), part(args.out, 0).shape());
  for (int64_t i = 0; i < 3; ++i) {
    plan.Map({&kMulFunction, product.dtype}, {part(args.self, i + 1), part(args.other, i + 2)},
             product);
    plan.Map({&kAddcmulFunction, product.dtype, {-1}},
             {product, part(args.self, i + 2), part(args.other, i + 1)}, part(args.out, i));
  }
}

inline void RequireNotNegative(std::string_view name, double value) {
  if (!(value >= 0)) FailInvalid("{} is {}; it must be 0 or more", name, value);
}

inline void Infer(const RenormArguments& args, Outputs& outputs) {
  RequireRank(args.self, 2);
  DimensionOf(args.self, args.dim);
  RequireNotNegative("p", args.p.ToFloat());
  RequireNotNegative("maxNorm", args.maxNorm.ToFloat());
  outputs.Like(args.out, args.self);
}

inline void Build(const RenormArguments& args, Plan& plan) {
  const size_t dim = DimensionOf(args.self, args.dim);
  AddRenormed(plan, Moved(args.self, dim, 0), static_cast<double>(args.p.Exactly()),
              static_cast<double>(args.maxNorm.Exactly()), Moved(args.out, dim, 0));
}

inline void Infer(const CdistArguments& args, Outputs& outputs) {
  RequireNotNegative("p", args.p);
  const Matrices left(args.x1);
  const Matrices right(args.x2);
  const std::optional<TensorView> leading =
      Broadcast(left.leading.AsView(), right.leading.AsView());
  if (!leading || left.columns != right.columns)
    FailInvalid("x1 has shape {} and x2 has shape {}, whose rows cannot be compared",
                ShapeText(args.x1.shape()), ShapeText(args.x2.shape()));
  outputs.Expect(args.out,
                 {.like = Shape(leading->shape()).Append(left.rows).Append(right.rows).AsView(),
                  .dtype = args.x1.dtype,
                  .shape_reason = "one for each pair of rows"});
}

inline void Build(const CdistArguments& args, Plan& plan) {
  const Matrices pairs(args.out);
  const auto batched = [&](const Tensor& x) {
    return Expanded(x, Shape(pairs.leading).Append(x.shape().last(2)));
  };
  AddRoutine(plan, pairs.count, {Read(batched(args.x1)), Read(batched(args.x2)), Write(args.out)},
             [across = pairs.columns, width = Matrices(args.x1).columns, p = args.p](
                 Given<double> a, Given<double> b, Each<double> out) {
               for (int64_t i = 0; i < std::ssize(out); ++i)
                 out[i] = Distance(a.subspan(i / across * width, width),
                                   b.subspan(i % across * width, width), p);
             });
}

inline void Infer(const PdistArguments& args, Outputs& outputs) {
  RequireNotNegative("p", args.p);
  RequireRank(args.x1, 2, 2);
  const int64_t rows = args.x1.dims[0];
  outputs.Shaped(&args.out, Shape{CheckedProduct(rows, std::max<int64_t>(rows - 1, 0)) / 2},
                 args.x1.dtype);
}

inline void Build(const PdistArguments& args, Plan& plan) {
  AddRoutine(plan, 1, {Read(args.x1), Write(args.out)},
             [a = Matrices(args.x1), p = args.p](Given<double> x, Each<double> out) {
               for (int64_t i = 0, done = 0; i < a.rows; ++i) {
                 for (int64_t j = i + 1; j < a.rows; ++j)
                   out[done++] = Distance(x.subspan(i * a.columns, a.columns),
                                          x.subspan(j * a.columns, a.columns), p);
               }
             });
}

}  // namespace foothill
