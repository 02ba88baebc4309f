#include "base/report.h"

#include <fmt/format.h>
#include <pthread.h>
#include <sys/stat.h>

#include <cstdio>
#include <fstream>
#include <mutex>
#include <set>
#include <tuple>

#include "base/journal.h"
#include "base/open_file.h"
#include "base/settings.h"
#include "base/text.h"

namespace foothill {
namespace {

constexpr size_t kLongestExcerpt = 160;

class Palette {
 public:
  explicit Palette(bool in_colour) : in_colour_(in_colour) {}

  std::string operator()(std::string_view code, std::string_view text) const {
    return in_colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
  }

 private:
  bool in_colour_;
};

std::string Excerpt(const Location& where) {
  const std::string text = SourceLine(where);
  return text.empty() ? "" : fmt::format("{:>6} | {}\n", where.line, text);
}

std::string Context(const Finding& finding) {
  if (finding.kernel.empty()) return "in host code";
  if (finding.block < 0) return "in kernel " + Printable(finding.kernel);
  return fmt::format("in kernel {}, block {}{}", Printable(finding.kernel), finding.block,
                     finding.core.empty() ? "" : ", " + Printable(finding.core));
}

struct Reported {
  std::mutex mutex;
  std::set<std::tuple<Kind, Severity, Location>> sites;
  const Reported* before_fork = nullptr;  // This keeps a leak checker from reporting it.
};

// A forked child starts afresh, as a thread that it lacks may have held the lock.
Reported* reported = new Reported;
[[maybe_unused]] const int fresh_in_child = pthread_atfork(nullptr, nullptr, [] {
  const Reported* old = reported;
  reported = new Reported;
  reported->before_fork = old;
});

bool IsFirstOfItsSite(const Finding& finding) {
  const std::lock_guard lock(reported->mutex);
  return reported->sites.emplace(finding.kind, finding.severity, finding.where).second;
}

}  // namespace

std::string PlaceText(const Location& where) {
  return where.line == 0 ? Printable(where.file)
                         : fmt::format("{}:{}", Printable(where.file), where.line);
}

std::string SourceLine(const Location& where) {
  struct stat facts {};
  // Not a pipe or a terminal, which a program compiled from standard input may name.
  if (where.line < 1 || stat(where.file.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) return "";
  const ClosedStreamsHeld held;
  std::ifstream file(where.file);
  std::string line;
  for (int number = 0; number < where.line; ++number) {
    if (!std::getline(file, line)) return "";
  }
  const std::string_view text = Trimmed(line);
  return Printable(text.substr(0, kLongestExcerpt)) + (text.size() > kLongestExcerpt ? "..." : "");
}

std::string Headline(const Finding& finding) {
  return fmt::format("{}: {}: {} ({})", PlaceText(finding.where), FactsOf(finding.kind).name,
                     Printable(finding.message), Context(finding));
}

std::string FullReport(const Finding& finding, bool in_colour) {
  const Palette paint(in_colour);
  const bool is_error = finding.severity == Severity::kError;
  std::string report = fmt::format(
      "{} {} {}\n{}", paint("1", PlaceText(finding.where) + ":"),
      paint(is_error ? "1;31" : "1;35",
            fmt::format("{}: {}:", is_error ? "error" : "warning", FactsOf(finding.kind).name)),
      Printable(finding.message), Excerpt(finding.where));
  if (finding.note) {
    report += fmt::format("{} {} {}\n{}", paint("1", PlaceText(finding.note->where) + ":"),
                          paint("1;36", "note:"), Printable(finding.note->text),
                          Excerpt(finding.note->where));
  }
  report += "  " + Context(finding);
  report += finding.count > 1 ? fmt::format("; {} times in all\n", finding.count) : "\n";
  if (!finding.Remedy().empty())
    report += fmt::format("  {} {}\n", paint("1;32", "help:"), finding.Remedy());
  return report;
}

void Publish(const Finding& finding) {
  if (IsWaived(finding)) return;
  RecordPrinted(finding);
  if (IsFirstOfItsSite(finding))
    std::fputs(FullReport(finding, WantsColour(stderr)).c_str(), stderr);
}

}  // namespace foothill
