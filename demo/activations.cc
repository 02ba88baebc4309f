#include <fmt/format.h>

#include "base/settings.h"
#include "demo/reports.h"
#include "ops/accuracy.h"
#include "ops/executor.h"
#include "ops/validation.h"

namespace foothill::demo {
namespace {

constexpr int64_t kMostElements = 1 << 21;
constexpr float kScalar = 0.5F;

bool ReportOne(const example::Device& device, const Operator& op, aclDataType dtype,
               const std::vector<uint8_t>& input) {
  const int64_t count = std::ssize(input) / SizeOf(dtype);
  const example::Tensor self({count}, dtype, input);
  const example::Tensor out({count}, dtype);
  const example::Scalar scalar = example::MakeScalar(kScalar);
  std::vector<Operand> operands;
  for (const Parameter& parameter : op.parameters) {
    operands.push_back(parameter.IsTensor() ? Operand((parameter.IsRead() ? self : out).get())
                                            : Operand(scalar.get()));
  }
  const auto plan = [&](uint64_t* bytes, aclOpExecutor** executor) {
    return FirstPhase(op, operands, bytes, executor);
  };
  const auto launch = [&](auto... arguments) { return SecondPhase(op, arguments...); };
  const double seconds = Seconds([&] { example::Run(device, plan, launch); });

  const Arguments arguments = ReadOperands(op, operands);
  const std::vector<uint8_t> output = out.Download<uint8_t>();
  double worst = 0;
  bool is_tolerable = IsHeldToTolerance(op);
  for (size_t at = 0; at < input.size(); at += static_cast<size_t>(SizeOf(dtype))) {
    const long double exact = op.reference.formula(LoadElement(&input[at], dtype), arguments);
    worst = std::max(worst, UlpError(LoadElement(&output[at], dtype), exact, dtype));
    is_tolerable = is_tolerable && IsWithinTolerance(LoadElement(&output[at], dtype), exact, dtype);
  }
  const double allowed = AllowedUlps(op.reference, dtype);
  fmt::print("  {:<17}{:<7}{:>9}{:>8.1f}{:>11.2f}{:>9}   {}\n", op.name, NameOf(dtype), count,
             static_cast<double>(input.size()) / seconds / 1e9, worst, allowed,
             worst <= allowed ? "ok"
             : is_tolerable   ? "ok by Ascend's tolerance"
                              : "WRONG");
  return worst <= allowed || is_tolerable;
}

}  // namespace

bool ReportActivations(const example::Device& device, const std::vector<Weights>& inputs) {
  fmt::print(
      "\nActivations (lambda and beta are {}), each result checked against long double math\n",
      kScalar);
  fmt::print("  {:<17}{:<7}{:>9}{:>8}{:>11}{:>9}\n", "operator", "dtype", "elements", "GB/s",
             "worst ulp", "allowed");
  bool right = true;
  for (const Operator* op : Operators()) {
    if (op->reference.formula == nullptr) continue;
    for (const Weights& weights : inputs) {
      if (std::ranges::count(SupportedDtypes(*op), weights.dtype) == 0) {
        fmt::print("  {:<17}{:<7}not on {}\n", op->name, NameOf(weights.dtype),
                   CurrentSettings().soc->name);
      } else {
        right &= ReportOne(device, *op, weights.dtype,
                           weights.Slice(0, std::min(weights.Count(), kMostElements)));
      }
    }
  }
  return right;
}

}  // namespace foothill::demo
