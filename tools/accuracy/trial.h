#pragma once

#include <deque>

#include "accuracy/case.h"
#include "accuracy/expectation.h"

namespace foothill::accuracy {

// A case's operands in memory. They are the same on every machine.
class Trial {
 public:
  // Throws an Error if the operator refuses them.
  Trial(const Case& described, uint64_t seed);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  const Arguments& arguments() const { return arguments_; }

  // Each run starts from the inputs as they are at the first.
  Verdict Run(Engine engine);

 private:
  TensorView Placed(TensorView view);
  void AddHansOperands(const Case& described);
  Verdict RunHans(Engine engine);

  const Operator& op_;
  std::optional<double> ulps_;
  std::deque<std::vector<uint8_t>> memory_;
  Arguments arguments_;
  std::optional<Expectation> expectation_;
  std::vector<uint8_t> first_tensor_;
};

}  // namespace foothill::accuracy
