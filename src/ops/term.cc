#include "ops/term.h"

#include <cmath>
#include <numbers>

#include "ops/arithmetic/rows.h"
#include "ops/blend/rows.h"
#include "ops/comparison/rows.h"
#include "ops/math/rows.h"
#include "ops/transcendental/rows.h"

namespace foothill {

Term::Term(Plan& plan, const Tensor& tensor)
    : plan_(&plan), dtype_(tensor.dtype == ACL_DOUBLE ? ACL_DOUBLE : ACL_FLOAT), tensor_(tensor) {}

Term Term::Of(const Tensor& tensor) const {
  Term term(*plan_, tensor);
  term.dtype_ = dtype_;
  return term;
}

const Tensor& Term::Value() const {
  if (step_.function == nullptr) return tensor_;
  const Tensor result = plan_->PrivateTemporary(dtype_, tensor_.shape());
  Store(&result);
  step_.function = nullptr;
  return tensor_ = result;
}

void Term::Store(const Tensor* out) const {
  if (out == nullptr || out->Count() == 0) return;
  WriteReshaped(*plan_, *out, (out->Count() == tensor_.Count() ? tensor_ : *out).shape(),
                [&](const Tensor& to) {
                  if (step_.function == nullptr) return plan_->Copy(tensor_, to);
                  SmallVector<StepOperand, kMaxInputs + 1> operands;
                  for (const Tensor& input : inputs_) operands.emplace_back(Read(input));
                  operands.emplace_back(Write(to));
                  plan_->Add(step_, operands);
                });
}

Term Term::Apply(const MapFunction& function, std::initializer_list<const Term*> others,
                 Real scalar) const {
  Term result = Of(Value());
  result.step_ = {&function, dtype_, {scalar, 1}};
  result.inputs_.emplace_back(Value());
  for (const Term* other : others) {
    const Tensor& input = result.inputs_.emplace_back(other->Value());
    result.tensor_ = {Broadcast(result.tensor_, input).value(), {}};
  }
  return result;
}

Term Term::Reduce(DimensionSet dims, ReduceStep::Kind kind) const {
  Tensor in = Value();
  Shape kept;
  Shape result(in.shape());
  for (size_t dim = 0; dim < result.size(); ++dim) {
    if (dims[dim]) {
      in = MovedLast(in, kept.size());
      result[dim] = 1;
    } else {
      kept.Append(result[dim]);
    }
  }
  const Tensor out = plan_->PrivateTemporary(dtype_, kept);
  AddReduction(*plan_, {kind, dtype_}, in, out);
  return Of(Reshaped(*plan_, out, result));
}

Term Term::Mean(DimensionSet dims, ReduceStep::Kind kind) const {
  return Reduce(dims, kind) / CountAlong(tensor_, dims);
}

Term Term::Exp() const {
  if (dtype_ == ACL_FLOAT) return Apply(kExpFunction);
  return Of(std::numbers::e_v<Real>).Apply(kPowTensorTensorFunction, {this});
}

Term Term::Power(Real exponent) const {
  if (dtype_ == ACL_FLOAT && std::abs(exponent) == 0.5L)
    return Apply(exponent > 0 ? kSqrtFunction : kRsqrtFunction);
  const Term constant = Of(exponent);
  return Apply(kPowTensorTensorFunction, {&constant});
}

Term Term::PlusProduct(const Term& a, const Term& b, Real factor) const {
  return Apply(kAddcmulFunction, {&a, &b}, factor);
}

Term Term::Choose(const Term& yes, const Term& no) const {
  return Apply(kSWhereFunction, {&yes, &no});
}

Term operator+(const Term& a, const Term& b) { return a.Apply(kAddFunction, {&b}, 1); }
Term operator-(const Term& a, const Term& b) { return a.Apply(kAddFunction, {&b}, -1); }
Term operator*(const Term& a, const Term& b) { return a.Apply(kMulFunction, {&b}); }
Term operator/(const Term& a, const Term& b) { return a.Apply(kDivFunction, {&b}); }
Term operator+(const Term& a, Real b) { return a.Apply(kAddsFunction, {}, b); }
Term operator*(const Term& a, Real b) { return a.Apply(kMulsFunction, {}, b); }
Term operator/(const Term& a, Real b) { return a.Apply(kDivsFunction, {}, b); }

DimensionSet DimensionsFrom(size_t begin, size_t end) {
  return (uint64_t{1} << end) - (uint64_t{1} << begin);
}

Real CountAlong(const TensorView& view, DimensionSet dims) {
  Real count = 1;
  for (size_t dim = 0; dim < view.rank; ++dim)
    count *= dims[dim] ? static_cast<Real>(view.dims[dim]) : 1;
  return count;
}

}  // namespace foothill
