#include "accuracy/expectation.h"

#include <fmt/format.h>

#include <cmath>

#include "accuracy/ulps.h"
#include "base/float_environment.h"
#include "ops/direct.h"

namespace foothill::accuracy {
namespace {

// The reference's own rounding can tip a result that is correctly rounded past half an ulp.
constexpr double kSlack = 1.001;

// In row-major order.
const uint8_t* AddressIn(const TensorView& view, size_t element) {
  int64_t offset = 0;
  auto rest = static_cast<int64_t>(element);
  for (size_t i = view.rank; i-- > 1; rest /= view.dims[i])
    offset += rest % view.dims[i] * view.strides[i];
  return view.data() + (offset + rest * view.strides[0]) * view.element_bytes;
}

std::string NumberText(long double value, aclDataType dtype) {
  if (!IsFloating(dtype)) return fmt::format("{}", static_cast<int64_t>(value));
  return dtype == ACL_DOUBLE ? fmt::format("{}", static_cast<double>(value))
                             : fmt::format("{}", static_cast<float>(value));
}

// A float result that goes to another dtype is rounded twice, and is held to the coarser of the
// two.
double ErrorOf(aclDataType worked_in, aclDataType out, long double result, Exact exact) {
  if (out == worked_in) return UlpError(result, exact, out);
  exact.value = CastExactly(CastExactly(exact.value, worked_in, worked_in), worked_in, out);
  if (!IsFloating(worked_in)) return result == exact.value ? 0 : INFINITY;
  return std::min(UlpError(result, exact, out), UlpError(result, exact, worked_in));
}

// Formulas give the whole result only if each step maps the caller's inputs straight to outputs,
// and the steps write as many elements as the outputs have.
bool FormulasCover(const Plan& plan, const Arguments& arguments) {
  int64_t unwritten = 0;
  for (const Argument& tensor : arguments.tensors)
    unwritten += tensor.parameter->IsWritten() ? tensor.Count() : 0;
  for (const Plan::Step& step : plan.steps()) {
    if (!std::holds_alternative<MapStep>(step.primitive)) return false;
    for (const Plan::Use& use : plan.UsesOf(step)) {
      if (use.buffer.kind == Buffer::Kind::kConstant) continue;
      if (use.buffer.kind != Buffer::Kind::kArgument) return false;
      const bool is_output = arguments.tensors[use.buffer.index].parameter->IsWritten();
      if (is_output != (use.access != Access::kRead)) return false;
    }
    unwritten -= plan.ViewsOf(step).back().Count();
  }
  return unwritten == 0;
}

}  // namespace

long double Expectation::OfStep::Input(size_t input, size_t element) const {
  const TensorView& view = inputs[input];
  return LoadExactly(&elements[input][element * static_cast<size_t>(view.element_bytes)],
                     view.dtype);
}

Expectation::Expectation(const Arguments& arguments)
    : has_ascend_kernel_(arguments.op->aicore != nullptr) {
  const DefaultFloatEnvironment environment;
  const Plan plan = direct::PlanOf(arguments);
  if (is_checkable_ = FormulasCover(plan, arguments); !is_checkable_) return;
  for (const Plan::Step& planned : plan.steps()) {
    const std::span<const TensorView> views = plan.ViewsOf(planned);
    OfStep& own = steps_.emplace_back(OfStep{.step = std::get<MapStep>(planned.primitive),
                                             .inputs = {views.begin(), views.end() - 1},
                                             .out = views.back()});
    Point point{.dtype = own.step.dtype};
    std::ranges::copy(own.step.scalars, point.values.begin() + std::ssize(own.inputs));
    own.results.resize(static_cast<size_t>(own.out.Count()));
    for (size_t element = 0; element < own.results.size(); ++element) {
      for (size_t i = 0; i < own.inputs.size(); ++i) {
        const TensorView& view = own.inputs[i];
        const uint8_t* bytes = AddressIn(view, element);
        own.elements[i].insert(own.elements[i].end(), bytes, bytes + view.element_bytes);
        point.values[i] = own.Input(i, element);
        if (view.dtype != point.dtype)
          point.values[i] = CastExactly(point.values[i], view.dtype, point.dtype);
      }
      own.results[element] = own.step.function->formula(point);
    }
  }
}

Verdict Expectation::Judge(EngineKind engine, std::optional<double> ulps) const {
  if (!is_checkable_) return Verdict::NotChecked();
  Verdict verdict;
  bool has_worst = false;
  for (const OfStep& own : steps_) {
    const aclDataType dtype = own.step.dtype;
    const bool by_tolerance = !ulps && engine == EngineKind::kAicore && has_ascend_kernel_ &&
                              own.step.function->fp32_ulps > 0;
    const double allowed =
        ulps.value_or(std::max(AllowedUlps(*own.step.function, dtype),
                               own.out.dtype != dtype && IsFloating(dtype) ? 2.0 : 0));
    verdict.is_by_tolerance = by_tolerance;
    if (!has_worst) verdict.allowed_ulps = allowed;
    for (size_t element = 0; element < own.results.size(); ++element) {
      const long double result = LoadExactly(AddressIn(own.out, element), own.out.dtype);
      const Exact& exact = own.results[element];
      const double error = ErrorOf(dtype, own.out.dtype, result, exact);
      const bool passes = error <= allowed * kSlack ||
                          (by_tolerance && IsWithinTolerance(result, exact.value, dtype));
      // A failure is worse than any pass.
      if (has_worst && (passes == verdict.has_passed ? error <= verdict.worst_ulps : passes))
        continue;
      has_worst = true;
      verdict = {.has_passed = passes,
                 .is_by_tolerance = by_tolerance,
                 .worst_ulps = error,
                 .allowed_ulps = allowed};
      for (size_t i = 0; i < own.inputs.size(); ++i) {
        verdict.worst_input.append(i == 0 ? "" : ", ")
            .append(NumberText(own.Input(i, element), own.inputs[i].dtype));
      }
      if (!passes) {
        verdict.detail =
            fmt::format("{} gave {}, not {}", verdict.worst_input,
                        NumberText(result, own.out.dtype), static_cast<double>(exact.value));
      }
    }
  }
  return verdict;
}

}  // namespace foothill::accuracy
