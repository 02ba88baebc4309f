#include "accuracy/runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "accuracy/trial.h"
#include "base/text.h"

namespace foothill::accuracy {
namespace {

int64_t Failures(const std::vector<Outcome>& outcomes) {
  return std::ranges::count_if(outcomes,
                               [](const Outcome& outcome) { return !outcome.verdict.has_passed; });
}

std::string DtypeOf(const Outcome& outcome) { return NameOf(outcome.described->inputs[0].dtype); }

std::string InXml(std::string_view text) {
  std::string escaped;
  const std::string printable = Printable(text);
  for (size_t i = 0; i < printable.size(); ++i) {
    // XML has no way to write U+FFFE or U+FFFF.
    if (printable.compare(i, 3, "\xEF\xBF\xBE") == 0 ||
        printable.compare(i, 3, "\xEF\xBF\xBF") == 0) {
      escaped += '?';
      i += 2;
    } else if (std::string_view("<>&\"").find(printable[i]) != std::string_view::npos) {
      escaped += fmt::format("&#{};", int{printable[i]});
    } else {
      escaped += printable[i];
    }
  }
  return escaped;
}

}  // namespace

std::vector<Outcome> RunCases(const std::vector<Case>& cases, uint64_t seed) {
  std::vector<Outcome> outcomes;
  for (const Case& described : cases) {
    std::optional<Trial> trial;
    for (const Engine engine : {Engine::kNative, Engine::kAicore, Engine::kCuda}) {
      if (engine == Engine::kCuda && CurrentSettings().engine != engine) continue;
      if (engine == Engine::kAicore && described.op->aicore == nullptr) continue;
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

bool AllPassed(const std::vector<Outcome>& outcomes) { return Failures(outcomes) == 0; }

std::string AsTable(const std::vector<Outcome>& outcomes) {
  constexpr std::string_view kRow = "{:<6} {:<24} {:<5} {:<6} {:>9} {:>9}  {:<7}  {}\n";
  std::string table = fmt::format(kRow, "Case", "Operator", "Dtype", "Engine", "Worst ulp",
                                  "Allowed", "Verdict", "Worst input");
  std::string details;
  for (const Outcome& outcome : outcomes) {
    const Verdict& verdict = outcome.verdict;
    table += fmt::format(kRow, Printable(outcome.described->id), outcome.described->op->name,
                         DtypeOf(outcome), NameOf(outcome.engine),
                         std::isnan(verdict.worst_ulps) ? "-"
                         : verdict.worst_ulps < 1e5     ? fmt::format("{:.2f}", verdict.worst_ulps)
                                                        : fmt::format("{:.1e}", verdict.worst_ulps),
                         verdict.is_by_tolerance          ? "tolerance"
                         : std::isnan(verdict.worst_ulps) ? "-"
                                                          : fmt::format("{}", verdict.allowed_ulps),
                         verdict.has_passed ? "ok" : "FAILED",
                         verdict.worst_input.empty() ? "-" : verdict.worst_input);
    if (!verdict.has_passed)
      details += fmt::format("{} on {}: {}\n", Title(*outcome.described), NameOf(outcome.engine),
                             Printable(verdict.detail));
  }
  return fmt::format("{}\n{}{} passed, {} failed\n", table, details,
                     std::ssize(outcomes) - Failures(outcomes), Failures(outcomes));
}

std::string AsJson(const std::vector<Outcome>& outcomes) {
  const auto number = [](double value, bool applies) {
    return applies && std::isfinite(value) ? fmt::format("{}", value) : "null";
  };
  std::string results;
  for (const auto& outcome : outcomes) {
    const auto& [described, engine, verdict, seconds] = outcome;
    results += fmt::format(R"({}
  {{"id": {}, "name": {}, "aclnn_name": "{}", "dtype": "{}", "engine": "{}", "passed": {}, "worst_ulps": {}, "allowed_ulps": {}, "worst_input": {}, "message": {}}})",
                           results.empty() ? "" : ",", JsonString(described->id),
                           JsonString(described->name), described->op->name, DtypeOf(outcome),
                           NameOf(engine), verdict.has_passed, number(verdict.worst_ulps, true),
                           number(verdict.allowed_ulps, !verdict.is_by_tolerance),
                           JsonString(verdict.worst_input), JsonString(verdict.detail));
  }
  return fmt::format("{{\"passed\": {}, \"failed\": {}, \"results\": [{}\n]}}\n",
                     std::ssize(outcomes) - Failures(outcomes), Failures(outcomes), results);
}

std::string AsJunit(const std::vector<Outcome>& outcomes) {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"foothill "
      "accuracy\" tests=\"{}\" failures=\"{}\">\n",
      outcomes.size(), Failures(outcomes));
  for (const auto& outcome : outcomes) {
    const auto& [described, engine, verdict, seconds] = outcome;
    xml += fmt::format(
        R"(  <testcase classname="{}.{}" name="{}, {}" time="{:.3f}">{}</testcase>)"
        "\n",
        described->op->name, NameOf(engine), InXml(Title(*described)), DtypeOf(outcome), seconds,
        verdict.has_passed ? "" : fmt::format(R"(<failure message="{}"/>)", InXml(verdict.detail)));
  }
  return xml + "</testsuite>\n</testsuites>\n";
}

}  // namespace foothill::accuracy
