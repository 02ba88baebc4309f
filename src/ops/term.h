// Arithmetic on tensors that adds its steps to a plan, so that an operator can be written as its
// formula. A term's last step is added only when it is needed, so it can write straight to an
// output.
#pragma once

#include <bitset>

#include "ops/steps.h"

namespace foothill {

using DimensionSet = std::bitset<kMaxRank>;

class Term {
 public:
  // The work is done in fp64 for a tensor of that dtype, and otherwise in fp32.
  Term(Plan& plan, const Tensor& tensor);

  // Returns a term of the same plan and dtype.
  Term Of(const Tensor& tensor) const;
  Term Of(Real number) const { return Of(plan_->Number(dtype_, number)); }

  const Tensor& Value() const;

  // `out` may have any shape with as many elements, or one that the term broadcasts to.
  // A null one is skipped.
  void Store(const Tensor* out) const;

  // Applies a function to this term, and to up to two more. They broadcast.
  Term Apply(const MapFunction& function, std::initializer_list<const Term*> others = {},
             Real scalar = 0) const;

  // These two keep the dimensions, with a length of 1.
  Term Reduce(DimensionSet dims, ReduceStep::Kind kind = ReduceStep::Kind::kSum) const;
  Term Mean(DimensionSet dims, ReduceStep::Kind kind = ReduceStep::Kind::kSum) const;

  Term Exp() const;
  Term Power(Real exponent) const;

  // Returns this + factor * a * b, in one step.
  Term PlusProduct(const Term& a, const Term& b, Real factor = 1) const;

  // Returns `yes` where this is not 0, and `no` elsewhere.
  Term Choose(const Term& yes, const Term& no) const;

 private:
  Plan* plan_;
  aclDataType dtype_;
  // While there is a step, the tensor is only a shape.
  mutable Tensor tensor_;
  mutable MapStep step_;
  SmallVector<Tensor, kMaxInputs> inputs_;
};

Term operator+(const Term& a, const Term& b);
Term operator-(const Term& a, const Term& b);
Term operator*(const Term& a, const Term& b);
Term operator/(const Term& a, const Term& b);
Term operator+(const Term& a, Real b);
Term operator*(const Term& a, Real b);
Term operator/(const Term& a, Real b);

// Returns the dimensions from `begin` up to, but without, `end`.
DimensionSet DimensionsFrom(size_t begin, size_t end);

// Returns the product of the lengths of those dimensions.
Real CountAlong(const TensorView& view, DimensionSet dims);

}  // namespace foothill
