// Infer and Build for the operators that fill a tensor, or a triangle of it.
#pragma once

#include <cmath>

#include "ops/arithmetic/rows.h"
#include "ops/shape/rows.h"

namespace foothill {

template <OneOf<InplaceZeroArguments, InplaceOneArguments, InplaceFillScalarArguments> Args>
void Infer(const Args& /*args*/, Outputs& /*outputs*/) {}

inline void Build(const InplaceZeroArguments& args, Plan& plan) { plan.Fill(args.selfRef, 0); }

inline void Build(const InplaceFillScalarArguments& args, Plan& plan) {
  plan.Fill(args.selfRef, args.value.Exactly());
}

inline void Infer(const ArangeArguments& args, Outputs& outputs) {
  outputs.Accept(args.out);
  const Real start = args.start.Exactly();
  const Real end = args.end.Exactly();
  const Real step = args.step.Exactly();
  const double steps = static_cast<double>(end - start) / static_cast<double>(step);
  if (!std::isfinite(steps) || !std::isfinite(step) || steps < 0) {
    FailInvalid("steps of {} do not lead from {} to {}", args.step.ToFloat(), args.start.ToFloat(),
                args.end.ToFloat());
  }
  // ggml counts the steps in floats, which can give one more or one fewer.
  const float rough = (args.end.ToFloat() - args.start.ToFloat()) / args.step.ToFloat();
  const auto count = static_cast<double>(args.out.Count());
  if (count != std::ceil(steps) && count != std::ceil(rough))
    FailInvalid("out has {} elements; it must have {}, one for each step", count, std::ceil(steps));
}

// The values are the sums of a short list of large steps and a short list of small ones.
template <class T>
void AddRange(Plan& plan, aclDataType dtype, T start, T step, const Tensor& row) {
  const int64_t count = row.dims[0];
  const auto width =
      std::max(std::min<int64_t>(count, 1024), static_cast<int64_t>(std::sqrt(count)));
  const int64_t whole = count / width;
  std::vector<T> small(width);
  std::vector<T> large(whole + 1);
  for (size_t i = 0; i < small.size(); ++i) small[i] = static_cast<T>(i) * step;
  for (size_t i = 0; i < large.size(); ++i) large[i] = start + static_cast<T>(i * width) * step;
  const Tensor smalls = plan.Constant(dtype, small);
  const Tensor larges = plan.Constant(dtype, large);
  const MapStep add{&kAddFunction, dtype, {1}};
  plan.Map(add, {Inserted(Narrowed(larges, 0, 0, whole), 1), smalls},
           Split(Narrowed(row, 0, 0, whole * width), 0, whole, width));
  if (const int64_t rest = count % width; rest != 0) {
    plan.Map(add, {Selected(larges, 0, whole), Narrowed(smalls, 0, 0, rest)},
             Narrowed(row, 0, whole * width, rest));
  }
}

inline void Infer(const RangeArguments& args, Outputs& outputs) {
  outputs.Accept(args.out);
  const Real steps = (args.end.Exactly() - args.start.Exactly()) / args.step.Exactly();
  // The caller may have counted the steps in floats.
  if (!(steps >= 0 && std::abs(steps + 0.5L - static_cast<Real>(args.out.Count())) < 0.51L))
    FailInvalid("out has {} elements, but there are {} steps from start to end", args.out.Count(),
                static_cast<double>(steps));
}

template <OneOf<ArangeArguments, RangeArguments> Args>
void Build(const Args& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  const Real start = args.start.Exactly();
  const Real step = args.step.Exactly();
  WriteReshaped(plan, args.out, Shape{args.out.Count()}, [&](const Tensor& row) {
    if (!IsFloating(args.start.dtype) && !IsFloating(args.step.dtype) && !IsFloating(row.dtype))
      return AddRange(plan, ACL_INT64, WrappedInteger(start), WrappedInteger(step), row);
    AddRange(plan, ACL_DOUBLE, static_cast<double>(start), static_cast<double>(step), row);
  });
}

template <OneOf<TrilArguments, TriuArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  RequireRank(args.self, 2);
  outputs.Like(args.out, args.self);
}

// Each element's bits are multiplied, as an integer, by a 0 or a 1 that its diagonal gives.
template <OneOf<TrilArguments, TriuArguments> Args>
void Build(const Args& args, Plan& plan) {
  if (args.out.Count() == 0) return;
  const Tensor bits = AsIntegers(args.self);
  const int64_t rows = bits.dims[bits.rank - 2];
  const int64_t columns = bits.dims[bits.rank - 1];
  std::vector<uint8_t> factors((rows + columns - 1) * bits.element_bytes);
  for (int64_t diagonal = 1 - rows; diagonal < columns; ++diagonal) {
    const bool is_kept =
        std::is_same_v<Args, TrilArguments> ? diagonal <= args.diagonal : diagonal >= args.diagonal;
    factors[(diagonal + rows - 1) * bits.element_bytes] = is_kept ? 1 : 0;
  }
  const Tensor mask =
      Flipped(Windows(plan.Constant(bits.dtype, factors), 0, rows, 1, columns, 1), 0);
  plan.Map({&kMulFunction, bits.dtype}, {bits, mask}, AsIntegers(args.out));
}

inline void Build(const InplaceOneArguments& args, Plan& plan) { plan.Fill(args.selfRef, 1); }

inline void Infer(const InplaceFillTensorArguments& args, Outputs& /*outputs*/) {
  RequireBroadcastsTo(args.value, Shape{1});
}

inline void Build(const InplaceFillTensorArguments& args, Plan& plan) {
  plan.Copy(Reshaped(plan, args.value, {}), args.selfRef);
}

inline void Infer(const EyeArguments& args, Outputs& outputs) {
  outputs.Accept(args.out);
  RequireShape(args.out, Shape{args.n, args.m}, "as n and m say");
}

inline void Build(const EyeArguments& args, Plan& plan) {
  plan.Fill(args.out, 0);
  plan.Fill(Diagonal(args.out), 1);
}

inline void Infer(const InplaceFillDiagonalArguments& args, Outputs& /*outputs*/) {
  RequireRank(args.selfRef, 2);
}

inline void Build(const InplaceFillDiagonalArguments& args, Plan& plan) {
  if (args.selfRef.Count() == 0) return;
  const int64_t rows = args.selfRef.dims[0];
  for (int64_t first = 0; first < (args.wrap ? rows : 1); first += args.selfRef.dims[1] + 1)
    plan.Fill(Diagonal(Narrowed(args.selfRef, 0, first, rows - first)), args.fillValue.Exactly());
}

template <OneOf<LinspaceArguments, LogSpaceArguments> Args>
void Infer(const Args& args, Outputs& outputs) {
  outputs.Accept(args.out);
  RequireShape(args.out, Shape{args.steps}, "as steps says");
}

template <OneOf<LinspaceArguments, LogSpaceArguments> Args>
void Build(const Args& args, Plan& plan) {
  std::vector<double> values(args.steps);
  const auto spans = static_cast<Real>(std::max<int64_t>(args.steps - 1, 1));
  for (size_t i = 0; i < values.size(); ++i) {
    const Real value =
        std::lerp(args.start.Exactly(), args.end.Exactly(), static_cast<Real>(i) / spans);
    if constexpr (requires { args.base; }) {
      values[i] = static_cast<double>(std::pow(args.base, value));
    } else if (IsFloating(args.out.dtype)) {
      values[i] = static_cast<double>(value);
    } else {
      // Truncation shows the last bit, so this takes PyTorch's steps, from the nearer end.
      const double start = std::trunc(static_cast<double>(args.start.Exactly()));
      const double end = std::trunc(static_cast<double>(args.end.Exactly()));
      const double step = (end - start) / static_cast<double>(spans);
      values[i] = i == 0 || i < values.size() / 2
                      ? start + step * static_cast<double>(i)
                      : end - step * static_cast<double>(values.size() - 1 - i);
    }
  }
  plan.Copy(plan.Constant(ACL_DOUBLE, values), args.out);
}

}  // namespace foothill
