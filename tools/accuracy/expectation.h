// The exact result of one call, from the formulas of its steps and nothing of their kernels.
#pragma once

#include <cmath>
#include <string>

#include "base/settings.h"
#include "plan/plan.h"

namespace foothill::accuracy {

struct Verdict {
  static Verdict NotChecked() {
    return {.is_checked = false,
            .has_passed = false,
            .worst_ulps = NAN,
            .detail = "there is no formula here for this operator's results"};
  }

  bool HasFailed() const { return is_checked && !has_passed; }

  bool is_checked = true;
  bool has_passed = true;
  bool is_by_tolerance = false;  // and not by ulps
  double worst_ulps = 0;
  double allowed_ulps = 0;
  std::string worst_input{};  // as in "-5.5", or "2, 0.25"
  std::string detail{};       // of a failure
};

class Expectation {
 public:
  // Make it before the call, whose arguments have been validated.
  explicit Expectation(const Arguments& arguments);

  // Call it after the call, each time that is made. `ulps` replaces the operator's own bound.
  Verdict Judge(EngineKind engine, std::optional<double> ulps = {}) const;

 private:
  struct OfStep {
    long double Input(size_t input, size_t element) const;

    MapStep step;
    std::vector<TensorView> inputs;
    TensorView out;
    std::array<std::vector<uint8_t>, kMaxInputs> elements{};  // of the inputs, in row-major order
    std::vector<Exact> results{};
  };

  bool has_ascend_kernel_;
  bool is_checkable_ = false;
  std::vector<OfStep> steps_;
};

}  // namespace foothill::accuracy
