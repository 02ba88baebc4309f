// Groups of steps that several families add to their plans.
#pragma once

#include "plan/views.h"

namespace foothill {

// Returns fp32, fp64 or int64: the dtype in which elements of this one are added up.
aclDataType SumDtypeFor(aclDataType dtype);

// out = left right + bias. All three are broadcast as they must be, and the bias may be kAbsent.
void AddGemm(Plan& plan, const Tensor& left, const Tensor& right, const Tensor& bias,
             const Tensor& out);

// Reduces the dimensions that `in` has after those of `out`. A sum may be of no elements.
void AddReduction(Plan& plan, ReduceStep step, Tensor in, const Tensor& out);

// Sets `list` to the slices of `table` that the index picks along `dim`.
void AddGather(Plan& plan, const Tensor& table, size_t dim, const Tensor& index,
               const Tensor& list);

// Writes the slices of `list` to the places that an index of one dimension gives along `dim`.
void AddScatter(Plan& plan, const Tensor& table, size_t dim, const Tensor& index,
                const Tensor& list);

// Copies `in` to the place in `out` that starts at `corner`, and fills the rest. What does not fit
// is left out, and so is what a negative corner cuts off.
void AddPadded(Plan& plan, Tensor in, std::span<const int64_t> corner, Real value, Tensor out);

}  // namespace foothill
