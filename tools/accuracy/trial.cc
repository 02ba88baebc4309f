#include "accuracy/trial.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "accuracy/ulps.h"
#include "base/bytes.h"
#include "base/error.h"
#include "ops/direct.h"
#include "ops/hans/parameters.h"

namespace foothill::accuracy {
namespace {

// No number in any float dtype, so that an element that a kernel leaves out shows.
constexpr uint8_t kUnwritten = 0xFF;

// The standard's distributions differ between libraries, but its generators do not.
long double Draw(const CaseInput& input, std::mt19937_64& random) {
  const uint64_t bits = random();
  if (!(input.least < input.most)) return CastExactly(input.least, input.dtype, input.dtype);
  if (!IsFloating(input.dtype)) {
    const uint64_t count = WrappedInteger(input.most - input.least) + 1;
    return input.least + static_cast<long double>(count == 0 ? bits : bits % count);
  }
  const double share = std::ldexp(static_cast<double>(bits >> 11), -53);
  return CastExactly(std::fma(static_cast<double>(input.most), share,
                              static_cast<double>(input.least) * (1 - share)),
                     ACL_DOUBLE, input.dtype);
}

TensorView Shaped(aclDataType dtype, const std::vector<int64_t>& shape) {
  TensorView view{nullptr, 0, dtype, SizeOf(dtype), shape.size()};
  std::ranges::copy(shape, view.dims.begin());
  return view.ContiguousAt(nullptr);
}

const Operator& Named(std::string_view name) {
  return **std::ranges::find(direct::Table(), name, &Operator::name);
}

}  // namespace

TensorView Trial::Placed(TensorView view) {
  if (view.Count() > kMostCaseElements)
    FailInvalid("a result of shape {} is past the limit of 2^27 elements", ShapeText(view.shape()));
  view.storage = memory_.emplace_back(view.Bytes(), kUnwritten).data();
  return view;
}

Trial::Trial(const Case& described, uint64_t seed) : op_(*described.op), ulps_(described.ulps) {
  std::vector<uint32_t> words = {static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32)};
  for (const char letter : described.id) words.push_back(static_cast<uint8_t>(letter));
  std::seed_seq sequence(words.begin(), words.end());
  std::mt19937_64 random(sequence);
  const bool is_hans = op_.split == nullptr;
  for (size_t i = 0; i < (is_hans ? 1 : op_.parameters.size()); ++i) {
    const Parameter& parameter = op_.parameters[i];
    const CaseInput& input = described.inputs[i];
    if (parameter.role == Role::kOutput) {
      arguments_.values.emplace_back(op_.is_in_place ? arguments_.Tensor(0)
                                                     : Placed(direct::ResultOf(op_, arguments_)));
    } else if (parameter.IsTensor()) {
      const TensorView view = Placed(Shaped(input.dtype, input.shape));
      for (int64_t at = 0; at < view.Bytes(); at += view.element_bytes)
        StoreExactly(Draw(input, random), view.storage + at, view.dtype);
      arguments_.values.emplace_back(view);
    } else if (parameter.role == Role::kFlag) {
      arguments_.values.emplace_back(!input.is_null && Draw(input, random) != 0);
    } else if (input.is_null) {
      arguments_.values.emplace_back();
    } else {
      Scalar scalar{input.dtype};
      StoreExactly(Draw(input, random), scalar.bytes.data(), input.dtype);
      arguments_.values.emplace_back(scalar);
    }
  }
  if (is_hans) AddHansOperands(described);
  const Operator& first = is_hans ? Named("aclnnHansEncode") : op_;
  first.validate(first, arguments_);
}

void Trial::AddHansOperands(const Case& described) {
  const TensorView input = arguments_.Tensor(0);
  const auto room = [&](int64_t bytes) {
    return Placed(Shaped(input.dtype, {DivideUp(bytes, input.element_bytes)}));
  };
  const auto flag = [&](size_t i, bool usual) {
    return described.inputs[i].is_null ? usual : described.inputs[i].least != 0;
  };
  arguments_.values.insert(arguments_.values.end(),
                           {Placed(Shaped(ACL_INT32, {256})), flag(hans_encode::kStatistic, true),
                            flag(hans_encode::kReshuff, false), room(input.Bytes() - input.Count()),
                            room(direct::HansBound(input.Count())), room(0)});
}

Verdict Trial::RunHans(Engine engine) {
  namespace at = hans_encode;
  const std::vector<Arguments::Value>& values = arguments_.values;
  const TensorView& input = arguments_.Tensor(at::kInput);
  const TensorView out = Placed(input);
  direct::Run(op_.name == "aclnnHansEncode" ? op_ : Named("aclnnHansEncode"), arguments_, engine);
  direct::Run(op_.name == "aclnnHansDecode" ? op_ : Named("aclnnHansDecode"),
              {{values[at::kMantissa], values[at::kFixed], values[at::kVar], values[at::kPdf],
                values[at::kReshuff], out}},
              engine);
  const int64_t same =
      std::mismatch(input.data(), input.data() + input.Bytes(), out.data()).first - input.data();
  if (same == input.Bytes()) return {};
  return {.has_passed = false,
          .worst_ulps = INFINITY,
          .detail = fmt::format("element {} did not come back", same / input.element_bytes)};
}

Verdict Trial::Run(Engine engine) {
  if (op_.split == nullptr) return RunHans(engine);
  std::vector<uint8_t>& first = memory_.front();
  if (!expectation_) {
    expectation_.emplace(op_, arguments_);
    first_tensor_ = first;
  }
  std::ranges::copy(first_tensor_, first.begin());
  if (op_.parameters.back().IsWritten() && !op_.is_in_place)
    std::ranges::fill(memory_.back(), kUnwritten);
  direct::Run(op_, arguments_, engine);
  return expectation_->Judge(engine, ulps_);
}

}  // namespace foothill::accuracy
