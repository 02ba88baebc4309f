#pragma once

#include <deque>
#include <random>

#include "accuracy/case.h"
#include "accuracy/expectation.h"

namespace foothill::accuracy {

// A case's operands in memory. They are the same on every machine.
class Trial {
 public:
  // Throws an Error if the operator refuses them. The operator's method must not be kNone.
  Trial(const Case& described, uint64_t seed);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  const Arguments& arguments() const { return arguments_; }

  // Each run starts from the inputs as they are at the first.
  Verdict Run(EngineKind engine);

 private:
  TensorView Placed(TensorView view);
  void AddDrawn(const Parameter& parameter, const CaseInput& input);
  void AddHansOperands(const Case& described);
  Verdict RunHans(EngineKind engine);

  const Method method_;
  std::optional<double> ulps_;
  std::mt19937_64 random_;
  std::deque<std::vector<uint8_t>> memory_;
  Arguments arguments_;
  std::optional<Expectation> expectation_;
  std::deque<std::vector<uint8_t>> memory_at_first_;
};

}  // namespace foothill::accuracy
