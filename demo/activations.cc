#include <fmt/format.h>

#include "accuracy/expectation.h"
#include "accuracy/reports.h"
#include "base/settings.h"
#include "demo/reports.h"
#include "ops/operators.h"
#include "plan/executor.h"
#include "plan/validation.h"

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

  Arguments arguments(op);
  ReadOperands(operands, arguments);
  const accuracy::Verdict verdict =
      accuracy::Expectation(arguments).Judge(CurrentSettings().engine);
  fmt::print("  {:<17}{:<7}{:>9}{:>8.1f}{:>11.2f}{:>9}   {}\n", op.name, NameOf(dtype), count,
             static_cast<double>(input.size()) / seconds / 1e9, verdict.worst_ulps,
             verdict.allowed_ulps,
             !verdict.has_passed       ? "WRONG"
             : verdict.is_by_tolerance ? "ok by Ascend's tolerance"
                                       : "ok");
  return verdict.has_passed;
}

}  // namespace

bool ReportActivations(const example::Device& device, const std::vector<Weights>& inputs) {
  fmt::print(
      "\nActivations (lambda and beta are {}), each result checked against long double math\n",
      kScalar);
  fmt::print("  {:<17}{:<7}{:>9}{:>8}{:>11}{:>9}\n", "operator", "dtype", "elements", "GB/s",
             "worst ulp", "allowed");
  bool right = true;
  for (const Operator* op : {&kHardShrink, &kSigmoid, &kSwish, &kGelu}) {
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
  const std::vector<accuracy::Case> cases = accuracy::Sweep();
  const std::vector<accuracy::Outcome> outcomes = accuracy::RunCases(cases, 0);
  if (accuracy::TallyOf(outcomes).failed != 0) {
    fmt::print("{}", accuracy::AsTable(outcomes));
    return false;
  }
  fmt::print(
      "  {} runs of operators in their dtypes are right on generated data; `foothill accuracy` "
      "lists them.\n",
      accuracy::TallyOf(outcomes).passed);
  return right;
}

}  // namespace foothill::demo
