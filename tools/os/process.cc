#include "os/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <fstream>
#include <map>

#include "base/text.h"
#include "os/signals.h"
#include "os/unfinished.h"

namespace foothill {
namespace {

constinit std::atomic<pid_t> users_program = 0;
constinit std::atomic<bool> was_signalled = false;

class ForwardedSignals {
 public:
  explicit ForwardedSignals(pid_t program) {
    users_program = program;
    was_signalled = false;
    struct sigaction forward {};
    forward.sa_flags = SA_SIGINFO | SA_RESTART;
    forward.sa_sigaction = [](int signal, siginfo_t* info, void* /*context*/) {
      was_signalled = true;
      // The terminal's own signals reach the whole process group already.
      if (info->si_code != SI_KERNEL) kill(users_program, signal);
    };
    for (size_t i = 0; i < kEndingSignals.size(); ++i) {
      sigaction(kEndingSignals[i], nullptr, &saved_[i]);
      if (saved_[i].sa_handler != SIG_IGN) sigaction(kEndingSignals[i], &forward, nullptr);
    }
  }
  ~ForwardedSignals() {
    for (size_t i = 0; i < kEndingSignals.size(); ++i)
      sigaction(kEndingSignals[i], &saved_[i], nullptr);
  }
  ForwardedSignals(const ForwardedSignals&) = delete;
  ForwardedSignals& operator=(const ForwardedSignals&) = delete;

 private:
  std::array<struct sigaction, kEndingSignals.size()> saved_{};
};

// The interpreter that a script's first line names, and its argument. Empty for any other file.
std::string InterpreterLine(const std::filesystem::path& file) {
  std::array<char, 256> start{};
  std::ifstream(file).get(start.data(), start.size());
  const std::string_view line = start.data();
  if (!line.starts_with("#!")) return "";
  return std::string(line.substr(std::min(line.find_first_not_of(" \t", 2), line.size())));
}

// The system, or env, would look for an interpreter whose name ends in a carriage return.
void RefuseWindowsScript(const std::string& name) {
  const std::string line = InterpreterLine(FindProgram(name));
  const size_t space = line.find_first_of(" \t");
  const bool names_program_last =
      space == std::string::npos ||
      (line.substr(0, space).ends_with("/env") && !Trimmed(line.substr(space)).starts_with('-'));
  if (!line.ends_with('\r') || !names_program_last) return;
  throw CannotRun(fmt::format(
      "cannot run {}: its first line has a Windows line ending (CRLF); convert the file to LF",
      Quoted(name)));
}

// The system says "no such file" also when it is the program's interpreter that is missing.
std::string WhyItCannotRun(const std::string& name, int error) {
  const std::filesystem::path file = FindProgram(name);
  if (error != ENOENT || file.empty()) return std::strerror(error);
  const std::string line = InterpreterLine(file);
  if (line.empty()) return "the loader that it was linked for is missing";
  return fmt::format("its interpreter {} is missing",
                     Quoted(line.substr(0, line.find_first_of(" \t"))));
}

pid_t Start(const std::vector<std::string>& command, const Redirection& redirection) {
  RefuseWindowsScript(command[0]);
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&](int descriptor, const std::string& path, int flags) {
    if (!path.empty())
      posix_spawn_file_actions_addopen(&actions, descriptor, path.c_str(), flags, 0666);
  };
  redirect(STDIN_FILENO, redirection.input, O_RDONLY);
  redirect(STDOUT_FILENO, redirection.output, O_WRONLY | O_CREAT | O_TRUNC);
  redirect(STDERR_FILENO, redirection.errors, O_WRONLY | O_CREAT | O_TRUNC);
  pid_t child = 0;
  const auto held = UnfinishedPath::Hold();
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return child;
  throw CannotRun(
      fmt::format("cannot run {}: {}", Quoted(command[0]), WhyItCannotRun(command[0], error)));
}

// Gives the next child that ends, which may be an adopted orphan, and its status.
std::pair<pid_t, int> AwaitChild(const std::string& program) {
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(-1, &status, 0)) < 0 && errno == EINTR) {
  }
  StallIfEnding();
  if (ended < 0) throw CannotRun("lost track of " + Quoted(program) + ": " + std::strerror(errno));
  return {ended, WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
}

}  // namespace

std::filesystem::path FindProgram(const std::string& name) {
  std::error_code unreadable;
  if (name.find('/') != std::string::npos)
    return std::filesystem::is_regular_file(name, unreadable) ? name : "";
  const char* folders = std::getenv("PATH");
  for (const std::string& folder : Split(folders != nullptr ? folders : "/bin:/usr/bin", ':')) {
    std::filesystem::path file = std::filesystem::path(folder) / name;
    if (std::filesystem::is_regular_file(file, unreadable) && access(file.c_str(), X_OK) == 0)
      return file;
  }
  return {};
}

int RunTool(const std::vector<std::string>& command, const Redirection& redirection) {
  return RunTools({{command, redirection}}, 1)[0];
}

int RunProgram(const std::vector<std::string>& command, const Redirection& redirection) {
  const pid_t program = Start(command, redirection);
  const ForwardedSignals signals(program);
  while (true) {
    const auto [ended, status] = AwaitChild(command[0]);
    if (ended != program) continue;
    // A script that a signal ends leaves its own programs running.
    if (was_signalled) StopDescendants();
    return status;
  }
}

std::vector<int> RunTools(const std::vector<Job>& jobs, size_t at_once) {
  std::vector<int> statuses(jobs.size(), -1);
  std::map<pid_t, size_t> running;
  const size_t most = std::clamp<size_t>(at_once, 1, 64);
  for (size_t next = 0; next < jobs.size() || !running.empty();) {
    if (next < jobs.size() && running.size() < most) {
      running[Start(jobs[next].command, jobs[next].redirection)] = next;
      ++next;
      continue;
    }
    const auto [child, status] = AwaitChild(jobs[0].command[0]);
    if (const auto job = running.extract(child)) {
      statuses[job.mapped()] = status;
      if (status != 0) next = jobs.size();
    }
  }
  return statuses;
}

}  // namespace foothill
