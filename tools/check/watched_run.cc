#include "check/watched_run.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <map>
#include <sstream>
#include <thread>

#include "base/text.h"
#include "check/journal_file.h"
#include "os/files.h"
#include "os/process.h"

namespace foothill::watch {
namespace {

// The program's orphans are our children. One may be a daemon, so the wait for them is short.
// The result says whether they have all ended.
bool AwaitOrphans() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    if (ended == 0) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

void ReadJournal(const JournalFile& journal, const std::function<void(const Json&)>& read,
                 Outcome& outcome) {
  std::map<std::string, std::string> pending;  // the kernels, by their launches' ids
  int64_t whole = 0;
  int64_t damaged = 0;
  std::istringstream lines(journal.Text());
  for (std::string line; std::getline(lines, line);) {
    try {
      const Json record = Json::parse(line);
      const std::string kind = record.at("record");
      if (kind == "pending") pending[record.at("id").dump()] = record.at("kernel");
      if (kind == "settled") pending.erase(record.at("id").dump());
      if (kind == "cut short")
        outcome.unfinished_kernels.insert(record.at("kernel").get<std::string>());
      read(record);
      ++whole;
    } catch (const Json::exception&) {
      ++damaged;
    }
  }
  for (const auto& [id, kernel] : pending) outcome.unfinished_kernels.insert(kernel);
  outcome.lost_records = std::max(damaged, journal.RecordsMade() - whole);
  outcome.reached_foothill = whole + outcome.lost_records > 0;
}

void SayWhatIsMissing(const Outcome& outcome, const std::string& program, bool has_orphans) {
  if (outcome.lost_records > 0) {
    fmt::print(stderr,
               "foothill: error: {} from the program went missing or could not be read; is the "
               "temporary folder full, or did the program clear it?\n",
               Counted(outcome.lost_records, "record"));
  }
  for (const std::string& kernel : outcome.unfinished_kernels) {
    fmt::print(stderr,
               "foothill: error: a launch of {} never finished, so it was not fully examined\n",
               Printable(kernel));
  }
  if (outcome.is_still_running) {
    fmt::print(stderr,
               "foothill: error: {} has ended, but one of its processes that use Foothill went on "
               "running; make it wait for them\n",
               Quoted(program));
    return;
  }
  if (has_orphans) {
    fmt::print(stderr,
               "foothill: notice: {} left a process running, and what that does from now on is not "
               "examined\n",
               Quoted(program));
  }
  if (!outcome.reached_foothill) {
    fmt::print(stderr, "foothill: notice: {} never reached Foothill, so nothing was examined\n",
               Quoted(program));
  }
}

}  // namespace

int Outcome::ExitStatus() const {
  return lost_records > 0 || (status == 0 && !IsComplete()) ? 1 : status;
}

Outcome RunWatched(const std::vector<std::string>& command, const char* journal_variable,
                   const std::function<void(const Json&)>& read) {
  const JournalFile journal;
  setenv(journal_variable, journal.path().c_str(), 1);
  Outcome outcome{RunProgram(command)};
  const bool has_orphans = !AwaitOrphans();
  outcome.is_still_running = journal.HasWriters();
  ReadJournal(journal, read, outcome);
  SayWhatIsMissing(outcome, command[0], has_orphans);
  return outcome;
}

void WriteJson(const std::string& path, const std::vector<std::string>& command,
               const Outcome& outcome, const Json& results) {
  if (path.empty()) return;
  Json all = {{"command", command},
              {"status", outcome.status},
              {"reached_foothill", outcome.reached_foothill},
              {"complete", outcome.IsComplete()},
              {"lost_records", outcome.lost_records},
              {"unfinished_kernels", outcome.unfinished_kernels}};
  all.update(results);
  WriteFile(path, all.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace foothill::watch
