#include "accuracy/reports.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace foothill::accuracy {
namespace {

// The inputs of a case that cannot be checked are not read.
std::string DtypeOf(const Outcome& outcome) {
  const std::vector<CaseInput>& inputs = outcome.described->inputs;
  return inputs.empty() ? "-" : NameOf(inputs.front().dtype);
}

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
                         verdict.has_passed   ? "ok"
                         : verdict.is_checked ? "FAILED"
                                              : "not checked",
                         verdict.worst_input.empty() ? "-" : verdict.worst_input);
    if (verdict.HasFailed())
      details += fmt::format("{} on {}: {}\n", Title(*outcome.described), NameOf(outcome.engine),
                             Printable(verdict.detail));
  }
  const Tally tally = TallyOf(outcomes);
  return fmt::format(
      "{}\n{}{} passed, {} failed{}\n", table, details, tally.passed, tally.failed,
      tally.not_checked == 0 ? "" : fmt::format(", {} not checked", tally.not_checked));
}

std::string AsJson(const std::vector<Outcome>& outcomes) {
  using Json = nlohmann::ordered_json;
  Json results = Json::array();
  for (const Outcome& outcome : outcomes) {
    const Verdict& verdict = outcome.verdict;
    const bool has_bound = verdict.is_checked && !verdict.is_by_tolerance;
    // The library writes a number that is not finite as null.
    results.push_back({{"id", outcome.described->id},
                       {"name", outcome.described->name},
                       {"aclnn_name", outcome.described->op->name},
                       {"dtype", DtypeOf(outcome)},
                       {"engine", NameOf(outcome.engine)},
                       {"checked", verdict.is_checked},
                       {"passed", verdict.has_passed},
                       {"worst_ulps", verdict.worst_ulps},
                       {"allowed_ulps", has_bound ? verdict.allowed_ulps : NAN},
                       {"worst_input", verdict.worst_input},
                       {"message", verdict.detail}});
  }
  const Tally tally = TallyOf(outcomes);
  const Json report = {{"passed", tally.passed},
                       {"failed", tally.failed},
                       {"not_checked", tally.not_checked},
                       {"results", std::move(results)}};
  return report.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string AsJunit(const std::vector<Outcome>& outcomes) {
  const Tally tally = TallyOf(outcomes);
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"foothill "
      "accuracy\" tests=\"{}\" failures=\"{}\" skipped=\"{}\">\n",
      outcomes.size(), tally.failed, tally.not_checked);
  for (const auto& outcome : outcomes) {
    const auto& [described, engine, verdict, seconds] = outcome;
    const std::string remark = fmt::format(
        R"(<{} message="{}"/>)", verdict.is_checked ? "failure" : "skipped", InXml(verdict.detail));
    xml += fmt::format(R"(  <testcase classname="{}.{}" name="{}, {}" time="{:.3f}">{}</testcase>)"
                       "\n",
                       described->op->name, NameOf(engine), InXml(Title(*described)),
                       DtypeOf(outcome), seconds, verdict.has_passed ? "" : remark);
  }
  return xml + "</testsuite>\n</testsuites>\n";
}

}  // namespace foothill::accuracy
