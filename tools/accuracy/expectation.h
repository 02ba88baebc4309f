// The truth about one call of an elementwise operator, from its formula and nothing of its kernels.
#pragma once

#include <string>

#include "base/settings.h"
#include "ops/operator.h"

namespace foothill::accuracy {

struct Verdict {
  bool has_passed = true;
  bool is_by_tolerance = false;  // and not by ulps
  double worst_ulps = 0;
  double allowed_ulps = 0;
  std::string worst_input{};  // as in "-5.5", or "2, 0.25"
  std::string detail{};       // of a failure
};

class Expectation {
 public:
  // Before the call, whose arguments are valid.
  Expectation(const Operator& op, const Arguments& arguments);

  // After it, and as often as it is repeated. `ulps` replaces the operator's own bound.
  Verdict Judge(Engine engine, std::optional<double> ulps = {}) const;

 private:
  struct OfPiece {
    Piece piece;
    std::array<std::vector<uint8_t>, kMaxInputs> inputs;  // as they were, in row-major order
    std::vector<Exact> results;

    long double Input(size_t input, size_t element) const;
  };

  const Operator& op_;
  std::vector<OfPiece> pieces_;
};

}  // namespace foothill::accuracy
