#include "check/check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/journal.h"
#include "base/report.h"
#include "base/settings.h"
#include "base/source_lines.h"
#include "base/text.h"
#include "check/watched_run.h"

namespace foothill::watch {
namespace {

// A script's `foothill check` may be out of the user's reach, so a waiver for one place holds, and
// so do the options of an outer check. Any other setting must not weaken a check unseen.
CheckOptions WithTheEnvironment(CheckOptions options) {
  std::vector<std::string>& off = options.off;
  const char* setting = std::getenv("FOOTHILL_CHECKS");
  for (const std::string& part : Split(setting == nullptr ? "" : setting, ',')) {
    const std::string_view item = Trimmed(part);
    if (item == "strict" && UnderCheck()) options.is_strict = true;
    if (!EqualIgnoringCase(item.substr(0, 3), "no-")) continue;
    if (item.find('@') != std::string_view::npos || UnderCheck()) {
      off.emplace_back(item.substr(3));
    } else if (std::ranges::count(off, item.substr(3)) == 0) {
      fmt::print(stderr,
                 "foothill: notice: {} of FOOTHILL_CHECKS does not hold in a check; add @FILE to "
                 "it, or use --off\n",
                 Quoted(item));
    }
  }
  return options;
}

std::vector<Waiver> WaiversOf(const std::vector<std::string>& off) {
  std::vector<Waiver> waivers;
  for (const std::string& text : off) {
    const std::optional<Waiver> waiver = ParseWaiver(text);
    if (!waiver) {
      throw std::invalid_argument(
          fmt::format("--off is {}; it must be KIND or KIND@FILE:LINE, and the kinds are {}",
                      Quoted(text), CheckNames()));
    }
    waivers.push_back(*waiver);
  }
  return waivers;
}

std::vector<CodeAddress> FramesIn(const Json& list) {
  std::vector<CodeAddress> frames;
  for (const Json& frame : list) frames.push_back({frame.at(0), frame.at(1)});
  return frames;
}

Finding FindingIn(const Json& record, SourceLines& lines) {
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
                  record.at("count"),
                  record.value("core", "")};
  if (const Json& note = record.at("note"); !note.is_null())
    finding.note = Note{{note.at("file"), note.at("line")}, note.at("text")};
  if (!record.contains("frames")) return finding;
  finding.where = lines.Locate(FramesIn(record.at("frames")));
  if (finding.note && finding.note->where.file.empty())
    finding.note->where = lines.Locate(FramesIn(record.at("note_frames")));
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
          {"core", finding.core.empty() ? Json() : Json(finding.core)},
          {"count", finding.count}};
}

// One finding for each kind at each line, in the order in which they first came.
class Tally {
 public:
  // An early finding stands only until a final one of its site comes, which counts it too.
  enum class Stage { kEarly, kFinal, kPrinted };

  void Add(const Finding& finding, Stage stage) {
    const auto [site, is_new] = sites_.try_emplace(SiteOf(finding), findings_.size(), stage);
    auto& [place, furthest] = site->second;
    if (is_new) return findings_.push_back(finding);
    if (stage == Stage::kEarly) return;
    if (furthest == Stage::kEarly) {
      findings_[place] = finding;
    } else {
      findings_[place].count += finding.count;
    }
    furthest = std::max(furthest, stage);
  }

  bool WasPrinted(const Finding& finding) const {
    return sites_.at(SiteOf(finding)).second == Stage::kPrinted;
  }
  const std::vector<Finding>& findings() const { return findings_; }
  int64_t Count(Severity severity) const {
    return std::ranges::count(findings_, severity, &Finding::severity);
  }

 private:
  using Site = std::tuple<Kind, Severity, Location>;
  static Site SiteOf(const Finding& finding) {
    return {finding.kind, finding.severity, finding.where};
  }

  std::vector<Finding> findings_;
  std::map<Site, std::pair<size_t, Stage>> sites_;
};

void PrintSummary(const Tally& tally, int64_t launches, const Outcome& outcome) {
  for (const Finding& finding : tally.findings()) {
    if (!tally.WasPrinted(finding))
      std::fputs(FullReport(finding, WantsColour(stderr)).c_str(), stderr);
  }
  fmt::print(
      stderr, "foothill check: {} and {} in {} kernel launch{}{}{}\n",
      Counted(tally.Count(Severity::kError), "error"),
      Counted(tally.Count(Severity::kWarning), "warning"), launches, launches == 1 ? "" : "es",
      outcome.IsComplete() ? "" : "; the check is incomplete",
      outcome.status == 0 ? "" : fmt::format("; the program ended with status {}", outcome.status));
  for (const Finding& finding : tally.findings()) {
    fmt::print(stderr, "  {:<8} {:<17} {} ({})\n",
               finding.severity == Severity::kError ? "error" : "warning",
               FactsOf(finding.kind).name, PlaceText(finding.where),
               Counted(finding.count, "time"));
  }
}

}  // namespace

int Check(const std::vector<std::string>& command, CheckOptions options) {
  options = WithTheEnvironment(std::move(options));
  const Settings waived{.waivers = WaiversOf(options.off)};
  std::vector<std::string> items;
  if (options.is_strict) items.emplace_back("strict");
  for (const std::string& each : options.off) items.push_back("no-" + each);
  const std::string checks = items.empty() ? "on" : fmt::format("{}", fmt::join(items, ","));
  setenv("FOOTHILL_CHECKS", checks.c_str(), 1);
  SourceLines lines;
  Tally tally;
  int64_t launches = 0;
  std::set<std::string> settings;
  const Outcome outcome = RunWatched(command, kCheckJournalVariable, [&](const Json& record) {
    using Stage = Tally::Stage;
    const std::string kind = record.at("record");
    if (kind == "ran") ++launches;
    if (kind == "reached") settings.insert(record.value("checks", ""));
    if (kind == "early finding") tally.Add(FindingIn(record, lines), Stage::kEarly);
    if (kind != "finding") return RecordForOuterCheck(record.dump());
    // The program does not know the lines of the host's findings, so those are waived here.
    const Finding finding = FindingIn(record, lines);
    if (record.contains("frames") && waived.Waives(finding)) return;
    tally.Add(finding, record.contains("printed") ? Stage::kPrinted : Stage::kFinal);
    Json printed = record;
    printed["printed"] = true;
    RecordForOuterCheck(printed.dump());
  });
  if (UnderCheck() && (outcome.lost_records > 0 || outcome.is_still_running)) CountLostRecord();
  for (const std::string& setting : settings) {
    const bool is_plain = setting.empty() || EqualIgnoringCase(setting, "on");
    if (setting == checks || setting == "strict" || (is_plain && !options.is_strict)) continue;
    fmt::print(stderr,
               "foothill: notice: the program set FOOTHILL_CHECKS to {}, so some checks did not "
               "run\n",
               Quoted(setting));
  }
  if (outcome.reached_foothill) PrintSummary(tally, launches, outcome);
  Json findings = Json::array();
  for (const Finding& finding : tally.findings()) findings.push_back(ToJson(finding));
  WriteJson(options.json_path, command, outcome,
            {{"launches", launches},
             {"errors", tally.Count(Severity::kError)},
             {"warnings", tally.Count(Severity::kWarning)},
             {"findings", findings}});
  const bool fails =
      options.is_strict ? !tally.findings().empty() : tally.Count(Severity::kError) > 0;
  return fails ? 1 : outcome.ExitStatus();
}

}  // namespace foothill::watch
