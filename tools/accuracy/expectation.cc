#include "accuracy/expectation.h"

#include <fmt/format.h>

#include <cmath>

#include "accuracy/ulps.h"
#include "base/float_environment.h"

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
double ErrorOf(const Piece& piece, long double result, Exact exact) {
  const aclDataType out = piece.out.dtype;
  if (out == piece.dtype) return UlpError(result, exact, out);
  exact.value = CastExactly(CastExactly(exact.value, piece.dtype, piece.dtype), piece.dtype, out);
  if (!IsFloating(piece.dtype)) return result == exact.value ? 0 : INFINITY;
  return std::min(UlpError(result, exact, out), UlpError(result, exact, piece.dtype));
}

}  // namespace

long double Expectation::OfPiece::Input(size_t input, size_t element) const {
  const TensorView& view = piece.inputs[input];
  return LoadExactly(&inputs[input][element * static_cast<size_t>(view.element_bytes)], view.dtype);
}

Expectation::Expectation(const Operator& op, const Arguments& arguments) : op_(op) {
  const DefaultFloatEnvironment environment;
  for (const Piece& piece : op.split(op, arguments)) {
    OfPiece& own = pieces_.emplace_back(
        OfPiece{piece, {}, std::vector<Exact>(static_cast<size_t>(piece.out.Count()))});
    Point point{{}, piece.scalars, piece.dtype};
    for (size_t element = 0; element < own.results.size(); ++element) {
      for (size_t i = 0; i < piece.input_count; ++i) {
        const TensorView& view = piece.inputs[i];
        const uint8_t* bytes = AddressIn(view, element);
        own.inputs[i].insert(own.inputs[i].end(), bytes, bytes + view.element_bytes);
        point.in[i] = own.Input(i, element);
        if (view.dtype != piece.dtype)
          point.in[i] = CastExactly(point.in[i], view.dtype, piece.dtype);
      }
      own.results[element] = piece.function->formula(point);
    }
  }
}

Verdict Expectation::Judge(Engine engine, std::optional<double> ulps) const {
  Verdict verdict;
  bool has_worst = false;
  for (const OfPiece& own : pieces_) {
    const Piece& piece = own.piece;
    const bool by_tolerance = !ulps && engine == Engine::kAicore && op_.aicore != nullptr &&
                              piece.function->fp32_ulps > 0;
    const double allowed = ulps.value_or(
        std::max(AllowedUlps(*piece.function, piece.dtype),
                 piece.out.dtype != piece.dtype && IsFloating(piece.dtype) ? 2.0 : 0));
    verdict.is_by_tolerance = by_tolerance;
    if (!has_worst) verdict.allowed_ulps = allowed;
    for (size_t element = 0; element < own.results.size(); ++element) {
      const long double result = LoadExactly(AddressIn(piece.out, element), piece.out.dtype);
      const Exact& exact = own.results[element];
      const double error = ErrorOf(piece, result, exact);
      const bool passes = error <= allowed * kSlack ||
                          (by_tolerance && IsWithinTolerance(result, exact.value, piece.dtype));
      // A failure is worse than any pass.
      if (has_worst && (passes == verdict.has_passed ? error <= verdict.worst_ulps : passes))
        continue;
      has_worst = true;
      verdict = {passes, by_tolerance, error, allowed};
      for (size_t i = 0; i < piece.input_count; ++i)
        verdict.worst_input.append(i == 0 ? "" : ", ")
            .append(NumberText(own.Input(i, element), piece.inputs[i].dtype));
      if (!passes)
        verdict.detail =
            fmt::format("{} gave {}, not {}", verdict.worst_input,
                        NumberText(result, piece.out.dtype), static_cast<double>(exact.value));
    }
  }
  return verdict;
}

}  // namespace foothill::accuracy
