#include "ops/steps.h"

#include <algorithm>
#include <cstdlib>

namespace foothill {
namespace {

// Returns the step that reduces the results of this one further.
ReduceStep OfPartialResults(ReduceStep step) {
  using Kind = ReduceStep::Kind;
  if (step.kind == Kind::kSumOfSquares || step.kind == Kind::kSumOfMagnitudes)
    step.kind = Kind::kSum;
  return step;
}

// A long line is cut into stretches. That bounds the rounding error, and lets threads share it.
void AddReductionOfLast(Plan& plan, ReduceStep step, const Tensor& in, const Tensor& out) {
  const size_t last = out.rank;
  const int64_t length = in.dims[last];
  const bool is_dense = in.strides[last] == 1;
  const int64_t stretch = is_dense ? 4096 : 512;
  if (length < 2 * stretch || in.rank == kMaxRank || step.FindsPlaces())
    return plan.Add(step, {Read(in), Write(out)});
  const int64_t whole = length / stretch;
  const int64_t rest = length % stretch;
  const Shape count{whole + (rest != 0 ? 1 : 0)};
  const Tensor partial =
      is_dense ? plan.PrivateTemporary(step.dtype, Shape(out.shape()).Append(count))
               : MovedLast(plan.PrivateTemporary(step.dtype, Shape(count).Append(out.shape())), 0);
  plan.Add(step, {Read(Split(Narrowed(in, last, 0, whole * stretch), last, whole, stretch)),
                  Write(Narrowed(partial, last, 0, whole))});
  if (rest != 0)
    plan.Add(step, {Read(Narrowed(in, last, whole * stretch, rest)),
                    Write(Selected(partial, last, whole))});
  AddReductionOfLast(plan, OfPartialResults(step), partial, out);
}

}  // namespace

aclDataType SumDtypeFor(aclDataType dtype) {
  return dtype == ACL_DOUBLE ? ACL_DOUBLE : IsFloating(dtype) ? ACL_FLOAT : ACL_INT64;
}

void ExpectIfWanted(Outputs& outputs, const Argument* out, const std::vector<bool>& mask,
                    size_t place, std::span<const int64_t> shape, aclDataType usual_dtype) {
  if (out != nullptr && Wanted(out, mask, place) == nullptr) return outputs.Accept(*out);
  outputs.Shaped(out, shape, usual_dtype);
}

void AddGemm(Plan& plan, const Tensor& left, const Tensor& right, const Tensor& bias,
             const Tensor& out) {
  if (out.Count() == 0) return;
  const bool has_bias = bias.Count() != 0;
  if (left.Count() == 0) return has_bias ? plan.Copy(bias, out) : plan.Fill(out, 0);
  const auto batched = [&](const Tensor& matrix) {
    if (out.rank == 2) return matrix;
    return Expanded(matrix, Shape(out.shape().first(out.rank - 2)).Append(matrix.shape().last(2)));
  };
  plan.Add(GemmStep(), {Read(batched(left)), Read(batched(right)),
                        Read(has_bias ? Expanded(bias, out.shape()) : bias), Write(out)});
}

void AddReduction(Plan& plan, ReduceStep step, Tensor in, const Tensor& out) {
  if (out.Count() == 0) return;
  if (in.Count() == 0) return plan.Fill(out, step.kind == ReduceStep::Kind::kProduct ? 1 : 0);
  if (in.rank == out.rank) in = Inserted(in, in.rank);
  // The densest dimension goes last, and takes in those that continue it.
  const auto sparseness = [&](size_t dim) {
    return in.dims[dim] == 1 ? 0 : std::abs(in.strides[dim]);
  };
  for (size_t dim = out.rank + 1; dim < in.rank; ++dim) {
    for (size_t at = dim; at > out.rank && sparseness(at - 1) < sparseness(at); --at)
      in = Transposed(in, at - 1, at);
  }
  while (in.rank > out.rank + 1) {
    Shape outer(in.shape().first(in.rank - 1));
    Shape merged = outer;
    merged[in.rank - 2] *= in.dims[in.rank - 1];
    if (const std::optional<Tensor> view = TryToReshape(in, merged)) {
      in = *view;
      continue;
    }
    const Tensor partial = plan.PrivateTemporary(step.dtype, outer);
    AddReductionOfLast(plan, step, in, partial);
    in = partial;
    step = OfPartialResults(step);
  }
  AddReductionOfLast(plan, step, in, out);
}

void AddGather(Plan& plan, const Tensor& table, size_t dim, const Tensor& index,
               const Tensor& list) {
  plan.Add(IndexStep{IndexStep::Kind::kGather, dim, index.rank},
           {Read(table), Read(SpreadIndex(index, dim, list)), Write(list)});
}

Tensor SpreadIndex(Tensor index, size_t dim, const Tensor& list) {
  while (dim + index.rank < list.rank) index = Inserted(index, index.rank);
  return Expanded(index, list.shape());
}

void AddScatter(Plan& plan, const Tensor& table, size_t dim, const Tensor& index,
                const Tensor& list, IndexStep::Kind kind) {
  const aclDataType dtype =
      kind == IndexStep::Kind::kScatter ? table.dtype : SumDtypeFor(table.dtype);
  const auto converted = [&](const Tensor& tensor) {
    return tensor.dtype == dtype ? tensor : Copied(plan, tensor, dtype);
  };
  const Tensor wide = converted(table);
  plan.Add(IndexStep{kind, dim, list.rank + 1 - table.rank},
           {Modify(wide), Read(index), Read(converted(list))});
  if (dtype != table.dtype) plan.Copy(wide, table);
}

void AddPadded(Plan& plan, Tensor in, std::span<const int64_t> corner, Real value, Tensor out) {
  const Tensor filler = plan.Number(out.dtype, value);
  for (size_t dim = 0; dim < out.rank; ++dim) {
    const int64_t begin = std::clamp<int64_t>(corner[dim], 0, out.dims[dim]);
    const int64_t end = std::clamp<int64_t>(corner[dim] + in.dims[dim], begin, out.dims[dim]);
    if (begin > 0) plan.Copy(filler, Narrowed(out, dim, 0, begin));
    if (end < out.dims[dim]) plan.Copy(filler, Narrowed(out, dim, end, out.dims[dim] - end));
    out = Narrowed(out, dim, begin, end - begin);
    in = Narrowed(in, dim, begin - corner[dim], end - begin);
  }
  plan.Copy(in, out);
}

void AddSoftmax(Plan& plan, NormalizeStep::Kind kind, const Tensor& in, size_t dim,
                const Tensor& out) {
  const Tensor lines = MovedLast(in, dim);
  plan.Add(NormalizeStep{kind, lines.rank - 1},
           {Read(lines), Read(kAbsent), Read(kAbsent), Write(MovedLast(out, dim)), Write(kAbsent),
            Write(kAbsent)});
}

}  // namespace foothill
