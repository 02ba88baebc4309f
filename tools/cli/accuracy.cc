#include <fmt/format.h>

#include "accuracy/case_file.h"
#include "accuracy/reports.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/reports.h"
#include "os/input_file.h"

namespace foothill::cli {
namespace {

struct AccuracyOptions {
  std::string cases;
  std::string json;
  std::string junit;
  uint64_t seed = 0;
};

std::vector<accuracy::Case> ReadCases(const std::string& path) {
  InputFile file(path);
  std::string text;
  std::vector<char> part(1 << 16);
  while (text.size() <= accuracy::kMostCaseFileBytes) {
    const size_t size = file.Read(part.data(), part.size());
    if (size == 0) break;
    text.append(part.data(), size);
  }
  try {
    return accuracy::ParseCases(text);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{}: {}", Printable(path), error.what()));
  }
}

int MeasureAccuracy(AccuracyOptions& options, bool has_file) {
  CurrentSettings();  // a bad one is no case's fault
  Inputs inputs;
  inputs.Add(options.cases);
  if (inputs.Has(options.json) || inputs.Has(options.junit) || inputs.Has("-"))
    throw std::invalid_argument("a report would replace the case file " + Quoted(options.cases));
  PrepareReports(inputs, {&options.json, &options.junit});
  const std::vector<accuracy::Case> cases = has_file ? ReadCases(options.cases) : accuracy::Sweep();
  const std::vector<accuracy::Outcome> outcomes = accuracy::RunCases(cases, options.seed);
  fmt::print("{}", accuracy::AsTable(outcomes));
  if (!options.json.empty()) WriteFile(options.json, accuracy::AsJson(outcomes));
  if (!options.junit.empty()) WriteFile(options.junit, accuracy::AsJunit(outcomes));
  // A case that the user wrote has not passed unless it was checked.
  const accuracy::Tally tally = accuracy::TallyOf(outcomes);
  return tally.failed == 0 && (!has_file || tally.not_checked == 0) ? 0 : 1;
}

}  // namespace

void AddAccuracyCommand(CLI::App& app, Invocation& invocation) {
  const auto options = std::make_shared<AccuracyOptions>();
  CLI::App* command = app.add_subcommand(
      "accuracy", "Run cases on each engine, and compare the results with exact math");
  const CLI::Option* file = command->add_option(
      "CASES", options->cases, "A JSON list of cases; without one, every operator is swept");
  command->add_option("--json", options->json, "Write the results to this file too")
      ->type_name("FILE");
  command->add_option("--junit", options->junit, "The same, as JUnit XML")->type_name("FILE");
  command->add_option("--seed", options->seed, "For other inputs; the default is 0");
  command->footer("Example:\n  foothill accuracy examples/swish_cases.json --junit results.xml");
  command->callback([options, file, &invocation] {
    invocation.status = MeasureAccuracy(*options, file->count() != 0);
  });
}

}  // namespace foothill::cli
