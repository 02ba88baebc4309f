// Runs cases on every engine that has a kernel for them, and reports.
#pragma once

#include "accuracy/case.h"
#include "accuracy/expectation.h"

namespace foothill::accuracy {

struct Outcome {
  const Case* described;
  Engine engine;
  Verdict verdict;
  double seconds = 0;
};

// A case that its operator refuses, or whose kernel faults, fails with that message.
std::vector<Outcome> RunCases(const std::vector<Case>& cases, uint64_t seed);

bool AllPassed(const std::vector<Outcome>& outcomes);

std::string AsTable(const std::vector<Outcome>& outcomes);
std::string AsJson(const std::vector<Outcome>& outcomes);
std::string AsJunit(const std::vector<Outcome>& outcomes);

}  // namespace foothill::accuracy
