#include "accuracy/trial.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "accuracy/ulps.h"
#include "base/bytes.h"
#include "base/error.h"
#include "ops/direct.h"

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

std::mt19937_64 GeneratorFor(std::string_view id, uint64_t seed) {
  std::vector<uint32_t> words = {static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32)};
  for (const char letter : id) words.push_back(static_cast<uint8_t>(letter));
  std::seed_seq sequence(words.begin(), words.end());
  return std::mt19937_64(sequence);
}

size_t PositionOf(const Operator& op, std::string_view name) {
  return static_cast<size_t>(std::ranges::find(op.parameters, name, &Parameter::name) -
                             op.parameters.begin());
}

}  // namespace

TensorView Trial::Placed(TensorView view) {
  if (view.Count() > kMostCaseElements)
    FailInvalid("a result of shape {} is past the limit of 2^27 elements", ShapeText(view.shape()));
  view.storage = memory_.emplace_back(view.Bytes(), kUnwritten).data();
  return view;
}

void Trial::AddDrawn(const Parameter& parameter, const CaseInput& input) {
  if (parameter.same_as != kNoIndex)
    return arguments_.Add(TensorView(arguments_.Tensor(parameter.same_as)));
  if (parameter.access == Access::kWrite) return arguments_.AddUnshaped();
  if (parameter.type == Type::kBool)
    return arguments_.Add(!input.is_null && Draw(input, random_) != 0);
  if (input.is_null) return arguments_.AddAbsent();
  if (parameter.IsTensor()) {
    const TensorView view = Placed(Shaped(input.dtype, input.shape));
    for (int64_t at = 0; at < view.Bytes(); at += view.element_bytes)
      StoreExactly(Draw(input, random_), view.storage + at, view.dtype);
    return arguments_.Add(view);
  }
  const long double value = Draw(input, random_);
  if (parameter.IsScalar()) {
    Scalar scalar{.dtype = input.dtype};
    StoreExactly(value, scalar.bytes.data(), input.dtype);
    return arguments_.Add(scalar);
  }
  if (parameter.type == Type::kFloat) return arguments_.Add(static_cast<double>(value));
  const auto whole = static_cast<int64_t>(value);
  if (parameter.type != Type::kString) return arguments_.Add(whole);
  const bool is_listed = whole >= 0 && whole < std::ssize(parameter.choices);
  arguments_.Add(is_listed ? std::string(parameter.choices[whole]) : std::to_string(whole));
}

Trial::Trial(const Case& described, uint64_t seed)
    : method_(MethodFor(*described.op)),
      ulps_(described.ulps),
      random_(GeneratorFor(described.id, seed)),
      arguments_(FedBy(*described.op)) {
  if (method_ == Method::kRoundTrip) {
    AddHansOperands(described);
  } else {
    for (size_t i = 0; const Parameter& parameter : arguments_.op->parameters)
      AddDrawn(parameter, described.inputs[i++]);
  }
  direct::Validate(arguments_);
  for (Argument& tensor : arguments_.tensors) {
    if (std::exchange(tensor.is_unshaped, false)) tensor.storage = Placed(tensor).storage;
  }
}

void Trial::AddHansOperands(const Case& described) {
  const Operator& encode = *arguments_.op;
  AddDrawn(encode.parameters.front(), described.inputs.front());
  const TensorView input = arguments_.Tensor(0);
  const auto room = [&](int64_t bytes) {
    return Placed(Shaped(input.dtype, {DivideUp(bytes, input.element_bytes)}));
  };
  arguments_.Add(Placed(Shaped(ACL_INT32, {256})));
  for (const std::string_view flag : {"statistic", "reshuff"}) {
    const size_t position = PositionOf(encode, flag);
    const CaseInput& given = described.inputs[position];
    arguments_.Add((given.is_null ? encode.parameters[position].example : given.least) != 0);
  }
  arguments_.Add(room(input.Bytes() - input.Count()));
  arguments_.Add(room(direct::HansBound(input.Count())));
  arguments_.Add(room(0));
}

Verdict Trial::RunHans(EngineKind engine) {
  const auto named = [&](std::string_view name) -> TensorView {
    return arguments_.Tensor(PositionOf(*arguments_.op, name));
  };
  const TensorView input = named("inputTensor");
  const TensorView out = Placed(input);
  direct::Run(arguments_, engine);
  Arguments decoding(OperatorNamed("aclnnHansDecode"), named("mantissaOut"), named("fixedOut"),
                     named("varOut"), named("pdfRef"),
                     arguments_.values[PositionOf(*arguments_.op, "reshuff")], out);
  direct::Validate(decoding);
  direct::Run(decoding, engine);
  const int64_t same =
      std::mismatch(input.data(), input.data() + input.Bytes(), out.data()).first - input.data();
  if (same == input.Bytes()) return {};
  return {.has_passed = false,
          .worst_ulps = INFINITY,
          .detail = fmt::format("element {} did not come back", same / input.element_bytes)};
}

Verdict Trial::Run(EngineKind engine) {
  if (method_ == Method::kRoundTrip) return RunHans(engine);
  if (!expectation_) {
    expectation_.emplace(arguments_);
    memory_at_first_ = memory_;
  }
  for (size_t i = 0; i < memory_.size(); ++i)
    std::ranges::copy(memory_at_first_[i], memory_[i].begin());
  direct::Run(arguments_, engine);
  return expectation_->Judge(engine, ulps_);
}

}  // namespace foothill::accuracy
