// Runs cases on every engine that has a kernel for them.
#pragma once

#include "accuracy/case.h"
#include "accuracy/expectation.h"

namespace foothill::accuracy {

struct Outcome {
  const Case* described;
  EngineKind engine;
  Verdict verdict;
  double seconds = 0;
};

// A case that its operator refuses, or whose kernel faults, fails with that message.
std::vector<Outcome> RunCases(const std::vector<Case>& cases, uint64_t seed);

struct Tally {
  int64_t passed = 0;
  int64_t failed = 0;
  int64_t not_checked = 0;
};

Tally TallyOf(const std::vector<Outcome>& outcomes);

}  // namespace foothill::accuracy
