#include "ops/elementwise.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

#include "base/overlap.h"

namespace foothill {
namespace {

long double ScalarFor(const Parameter& parameter, const Arguments::Value& value,
                      aclDataType dtype) {
  if (std::holds_alternative<std::monostate>(value)) return 1;
  if (const bool* flag = std::get_if<bool>(&value)) return *flag ? 1 : 0;
  const auto& scalar = std::get<Scalar>(value);
  if (dtype == ACL_DOUBLE) return static_cast<double>(scalar.Exactly());
  if (!IsFloating(dtype)) return scalar.Exactly();
  return parameter.role == Role::kThreshold ? RoundToDtype(scalar.ToFloat(), dtype)
                                            : scalar.ToFloat();
}

}  // namespace

Constants ConstantsOf(const Piece& piece) {
  Constants constants;
  for (size_t i = 0; i < kMaxScalars; ++i) {
    const long double scalar = piece.scalars[i];
    if (piece.dtype == ACL_DOUBLE) {
      constants.wide[i] = std::bit_cast<uint64_t>(static_cast<double>(scalar));
    } else if (IsFloating(piece.dtype)) {
      // Kernels round to bf16 without looking for a NaN with low bits, which only a scalar could
      // bring.
      constants.floats[i] = std::isnan(scalar) ? NAN : static_cast<float>(scalar);
    } else {
      constants.wide[i] = WrappedInteger(scalar);
    }
  }
  return constants;
}

std::vector<Piece> WholePiece(const Operator& op, const Arguments& arguments,
                              const Function& function, aclDataType dtype) {
  const auto written =
      std::ranges::find_if(op.parameters, &Parameter::IsWritten) - op.parameters.begin();
  std::vector<Piece> pieces(1);
  Piece& piece = pieces[0];
  piece.function = &function;
  piece.dtype = dtype;
  piece.out = arguments.Tensor(static_cast<size_t>(written));
  size_t scalars = 0;
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    const Parameter& parameter = op.parameters[i];
    if (parameter.role == Role::kInput)
      piece.inputs.at(piece.input_count++) = arguments.Tensor(i).BroadcastTo(piece.out.shape());
    if (!parameter.IsTensor())
      piece.scalars.at(scalars++) = ScalarFor(parameter, arguments.values[i], dtype);
  }
  return pieces;
}

std::vector<Piece> OnePiece(const Operator& op, const Arguments& arguments) {
  return WholePiece(op, arguments, *op.function, arguments.Tensor(0).dtype);
}

TensorView LikeTheInput(const Operator& op, const Arguments& arguments) {
  RequireSupportedDtype(op, arguments, 0);
  return arguments.Tensor(0).DenseAs(arguments.Tensor(0).dtype);
}

void RunPieces(const Operator& self, const Arguments& arguments, uint8_t* /*workspace*/) {
  std::vector<Piece> pieces = self.split(self, arguments);
  // No piece may read what an earlier one has written.
  std::vector<std::vector<uint8_t>> copies;
  for (auto piece = pieces.begin() + 1; piece != pieces.end(); ++piece) {
    for (TensorView& input : std::span(piece->inputs).first(piece->input_count)) {
      if (std::none_of(pieces.begin(), piece,
                       [&](const Piece& earlier) { return Overlap(input, earlier.out); }))
        continue;
      const TensorView copy = input.ContiguousAt(copies.emplace_back(input.Bytes()).data());
      CopyElements(input, copy);
      input = copy;
    }
  }
  for (const Piece& piece : pieces) {
    Map(piece.function->kernel(piece.dtype), ConstantsOf(piece), piece.dtype,
        std::span(piece.inputs).first(piece.input_count), piece.out);
  }
}

Exact Gradient(long double g, long double slope, long double term) {
  if (std::abs(slope) > FLT_MAX || std::isinf(g)) slope = static_cast<float>(slope);
  const long double scale =
      std::isfinite(g) ? std::abs(g) * std::max<long double>(std::abs(term), FLT_MIN) : 0;
  return {g * slope, std::max<long double>(scale, FLT_MIN)};
}

Exact GatedGradient(long double g, long double z, long double w) {
  if (std::isinf(z)) return Gradient(g, z > 0 ? 1 : 0);
  const long double sigmoid = 1 / (1 + std::exp(-z));
  return Gradient(g, sigmoid * (1 + w / (1 + std::exp(z))), sigmoid);
}

}  // namespace foothill
