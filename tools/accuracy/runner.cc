#include "accuracy/runner.h"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "accuracy/trial.h"

namespace foothill::accuracy {

std::vector<Outcome> RunCases(const std::vector<Case>& cases, uint64_t seed) {
  std::vector<Outcome> outcomes;
  for (const Case& described : cases) {
    if (MethodFor(*described.op) == Method::kNone) {
      outcomes.push_back({&described, EngineKind::kNative, Verdict::NotChecked()});
      continue;
    }
    std::optional<Trial> trial;
    for (const EngineKind engine : kEngineKinds) {
      if (engine == EngineKind::kCuda && CurrentSettings().engine != engine) continue;
      if (engine == EngineKind::kAicore && described.op->aicore == nullptr) continue;
      const auto start = std::chrono::steady_clock::now();
      Outcome& outcome = outcomes.emplace_back(Outcome{&described, engine, {}});
      try {
        if (!trial) trial.emplace(described, seed);
        outcome.verdict = trial->Run(engine);
      } catch (const std::runtime_error& error) {
        outcome.verdict = {.has_passed = false,
                           .worst_ulps = NAN,
                           .detail = fmt::format("{}: {}", described.op->name, error.what())};
      }
      outcome.seconds =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
  }
  return outcomes;
}

Tally TallyOf(const std::vector<Outcome>& outcomes) {
  Tally tally;
  for (const Outcome& outcome : outcomes) {
    const Verdict& verdict = outcome.verdict;
    ++(verdict.has_passed ? tally.passed : verdict.is_checked ? tally.failed : tally.not_checked);
  }
  return tally;
}

}  // namespace foothill::accuracy
