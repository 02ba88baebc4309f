// What the reductions share.
#pragma once

#include "ops/reduction/rows.h"
#include "ops/term.h"

namespace foothill {

// A tensor with the dimensions that are reduced moved to its end.
struct Reduction {
  Reduction(const Argument& self, std::span<const int64_t> dims, bool keeps_dims) : in(self) {
    if (dims.empty()) is_reduced.set();
    for (const int64_t dim : dims) is_reduced.set(DimensionOf(self, dim, "a dimension to reduce"));
    if (!dims.empty() && is_reduced.count() != dims.size())
      FailInvalid("dims is {}; it must not name a dimension twice", ShapeText(dims));
    for (size_t dim = 0; dim < self.rank; ++dim) {
      if (is_reduced[dim]) {
        in = MovedLast(in, kept.size());
        count *= static_cast<Real>(self.dims[dim]);
      } else {
        kept.Append(self.dims[dim]);
      }
      if (!is_reduced[dim] || keeps_dims) result.Append(is_reduced[dim] ? 1 : self.dims[dim]);
    }
  }

  void Expect(const Argument& out, aclDataType dtype, Outputs& outputs) const {
    outputs.Expect(out, {.like = result.AsView(),
                         .dtype = dtype,
                         .shape_reason = "self's shape, reduced",
                         .may_be_converted = true,
                         .ignores_ones = true});
  }

  Tensor in;
  DimensionSet is_reduced;
  Shape kept;
  Shape result;
  Real count = 1;  // of the elements that make one result
};

// PyTorch converts each element to the dtype before it sums. A sum in that very dtype does so
// itself.
inline Tensor AsTerms(Plan& plan, const Tensor& in, aclDataType dtype) {
  return dtype == in.dtype || dtype == SumDtypeFor(dtype) ? in : Copied(plan, in, dtype);
}

}  // namespace foothill
