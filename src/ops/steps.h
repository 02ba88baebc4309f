// Groups of steps that several families add to their plans.
#pragma once

#include "plan/validation.h"
#include "plan/views.h"

namespace foothill {

// Returns fp32, fp64 or int64: the dtype in which elements of this one are added up.
aclDataType SumDtypeFor(aclDataType dtype);

// Returns an optional output of a gradient, or null if the caller's mask says that it is not
// wanted.
inline const Argument* Wanted(const Argument* out, const std::vector<bool>& mask, size_t place) {
  return place < mask.size() && mask[place] ? out : nullptr;
}

// An output that is given but not wanted may have any shape, and is left as it is.
void ExpectIfWanted(Outputs& outputs, const Argument* out, const std::vector<bool>& mask,
                    size_t place, std::span<const int64_t> shape, aclDataType usual_dtype);

// out = left right + bias. All three are broadcast as they must be, and the bias may be kAbsent.
void AddGemm(Plan& plan, const Tensor& left, const Tensor& right, const Tensor& bias,
             const Tensor& out);

// Reduces the dimensions that `in` has after those of `out`. A sum may be of no elements.
void AddReduction(Plan& plan, ReduceStep step, Tensor in, const Tensor& out);

void AddSoftmax(Plan& plan, NormalizeStep::Kind kind, const Tensor& in, size_t dim,
                const Tensor& out);

// Sets `list` to the slices of `table` that the index picks along `dim`.
void AddGather(Plan& plan, const Tensor& table, size_t dim, const Tensor& index,
               const Tensor& list);

// Gives an index the list's shape, with its own dimensions from `dim` on.
Tensor SpreadIndex(Tensor index, size_t dim, const Tensor& list);

// Writes, adds or multiplies each element of `list` to the place along `dim` that the index gives.
// The index has the list's shape, which may have several dimensions in place of `dim`.
void AddScatter(Plan& plan, const Tensor& table, size_t dim, const Tensor& index,
                const Tensor& list, IndexStep::Kind kind = IndexStep::Kind::kScatter);

// Copies `in` to the place in `out` that starts at `corner`, and fills the rest. What does not fit
// is left out, and so is what a negative corner cuts off.
void AddPadded(Plan& plan, Tensor in, std::span<const int64_t> corner, Real value, Tensor out);

}  // namespace foothill
