#include "check/check.h"

#include <fmt/format.h>

#include "base/journal.h"
#include "base/report.h"
#include "base/text.h"
#include "check/symbols.h"
#include "check/watched_run.h"

namespace foothill::watch {
namespace {

std::string ChecksSetting(const std::vector<std::string>& off) {
  std::string setting;
  for (const std::string& name : off) {
    if (!FindCheck(name))
      throw std::invalid_argument(
          fmt::format("--off is {}; the kinds are {}", Quoted(name), CheckNames()));
    setting += (setting.empty() ? "no-" : ",no-") + name;
  }
  return setting.empty() ? "on" : setting;
}

Finding FindingIn(const Json& record, Symbols& symbols) {
  const auto kind =
      std::ranges::find(Kinds(), record.at("kind").get<std::string>(), &KindFacts::name);
  if (kind == Kinds().end())
    throw std::runtime_error("the program uses a newer Foothill than this command");
  Finding finding{kind->kind,
                  record.at("severity") == "error" ? Severity::kError : Severity::kWarning,
                  {record.at("file"), record.at("line")},
                  record.at("message"),
                  {},
                  record.at("remedy"),
                  record.at("kernel"),
                  record.at("block"),
                  record.at("count")};
  if (const Json& note = record.at("note"); !note.is_null())
    finding.note = Note{{note.at("file"), note.at("line")}, note.at("text")};
  if (!record.contains("frames")) return finding;
  finding.where = symbols.Locate(record.at("frames"));
  if (finding.note && finding.note->where.file.empty())
    finding.note->where = symbols.Locate(record.at("note_frames"));
  return finding;
}

Json ToJson(const Finding& finding) {
  const Json note = finding.note ? Json{{"file", finding.note->where.file},
                                        {"line", finding.note->where.line},
                                        {"text", finding.note->text}}
                                 : Json();
  return {{"kind", FactsOf(finding.kind).name},
          {"severity", finding.severity == Severity::kError ? "error" : "warning"},
          {"file", finding.where.file},
          {"line", finding.where.line},
          {"message", finding.message},
          {"note", note},
          {"remedy", finding.Remedy()},
          {"kernel", finding.kernel.empty() ? Json() : Json(finding.kernel)},
          {"block", finding.block < 0 ? Json() : Json(finding.block)},
          {"count", finding.count}};
}

// One finding for each kind at each line, in the order in which they first came.
class Tally {
 public:
  void Add(const Finding& finding) {
    const auto [place, is_new] =
        places_.try_emplace({finding.kind, finding.severity, finding.where}, findings_.size());
    is_new ? findings_.push_back(finding) : void(findings_[place->second].count += finding.count);
  }

  const std::vector<Finding>& findings() const { return findings_; }
  int64_t Count(Severity severity) const {
    return std::ranges::count(findings_, severity, &Finding::severity);
  }

 private:
  std::vector<Finding> findings_;
  std::map<std::tuple<Kind, Severity, Location>, size_t> places_;
};

void PrintSummary(const Tally& tally, int64_t launches, int status) {
  // The library has printed the kernels' own; it cannot put lines to the host's.
  for (const Finding& finding : tally.findings()) {
    if (finding.kernel.empty())
      std::fputs(FullReport(finding, WantsColour(stderr)).c_str(), stderr);
  }
  fmt::print(stderr, "foothill check: {} and {} in {} kernel launch{}{}\n",
             Counted(tally.Count(Severity::kError), "error"),
             Counted(tally.Count(Severity::kWarning), "warning"), launches,
             launches == 1 ? "" : "es",
             status == 0 ? "" : fmt::format("; the program ended with status {}", status));
  for (const Finding& finding : tally.findings()) {
    fmt::print(stderr, "  {:<8} {:<17} {} ({})\n",
               finding.severity == Severity::kError ? "error" : "warning",
               FactsOf(finding.kind).name, PlaceText(finding.where),
               Counted(finding.count, "time"));
  }
}

}  // namespace

int Check(const std::vector<std::string>& command, const CheckOptions& options) {
  setenv("FOOTHILL_CHECKS", ChecksSetting(options.off).c_str(), 1);
  Symbols symbols;
  Tally tally;
  int64_t launches = 0;
  const Outcome outcome =
      RunWatched(command, kCheckJournalVariable, options.json_path, [&](const Json& record) {
        if (record.at("record") == "ran") ++launches;
        if (record.at("record") == "finding") tally.Add(FindingIn(record, symbols));
      });
  if (outcome.reached_foothill) PrintSummary(tally, launches, outcome.status);
  Json findings = Json::array();
  for (const Finding& finding : tally.findings()) findings.push_back(ToJson(finding));
  WriteJson(options.json_path, command, outcome,
            {{"launches", launches},
             {"errors", tally.Count(Severity::kError)},
             {"warnings", tally.Count(Severity::kWarning)},
             {"findings", findings}});
  return tally.Count(Severity::kError) > 0 || outcome.damaged_records > 0 ? 1 : outcome.status;
}

}  // namespace foothill::watch
