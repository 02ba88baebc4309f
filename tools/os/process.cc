#include "os/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <map>

#include "base/text.h"

namespace foothill {
namespace {

constinit std::array<std::atomic<pid_t>, 64> running_children{};

class ForwardedSignals {
 public:
  ForwardedSignals() {
    struct sigaction forward {};
    forward.sa_flags = SA_SIGINFO | SA_RESTART;
    forward.sa_sigaction = [](int signal, siginfo_t* info, void* /*context*/) {
      // The terminal's own reach the whole process group already.
      for (const pid_t child : running_children) {
        if (info->si_code != SI_KERNEL && child > 0) kill(child, signal);
      }
    };
    for (size_t i = 0; i < kSignals.size(); ++i) {
      sigaction(kSignals[i], nullptr, &saved_[i]);
      if (saved_[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &forward, nullptr);
    }
  }
  ~ForwardedSignals() {
    for (std::atomic<pid_t>& child : running_children) child = 0;
    for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &saved_[i], nullptr);
  }
  ForwardedSignals(const ForwardedSignals&) = delete;
  ForwardedSignals& operator=(const ForwardedSignals&) = delete;

 private:
  static constexpr std::array kSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  std::array<struct sigaction, kSignals.size()> saved_{};
};

pid_t Start(const std::vector<std::string>& command, const Redirection& redirection) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [descriptor, path] : {std::pair(STDOUT_FILENO, &redirection.output),
                                         std::pair(STDERR_FILENO, &redirection.errors)}) {
    if (!path->empty())
      posix_spawn_file_actions_addopen(&actions, descriptor, path->c_str(),
                                       O_WRONLY | O_CREAT | O_TRUNC, 0666);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw CannotRun("cannot run " + Quoted(command[0]) + ": " + std::strerror(error));
  return child;
}

// For that child, or with -1 for any. Gives which it was, and its status.
std::pair<pid_t, int> Await(pid_t child, const std::string& program) {
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(child, &status, 0)) < 0) {
    if (errno != EINTR)
      throw CannotRun("lost track of " + Quoted(program) + ": " + std::strerror(errno));
  }
  return {ended, WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
}

}  // namespace

int RunProgram(const std::vector<std::string>& command, const Redirection& redirection) {
  const ForwardedSignals signals;
  running_children[0] = Start(command, redirection);
  return Await(running_children[0], command[0]).second;
}

std::vector<int> RunPrograms(const std::vector<Job>& jobs, size_t at_once) {
  const ForwardedSignals signals;
  std::vector<int> statuses(jobs.size(), -1);
  std::map<pid_t, size_t> running;
  const size_t most = std::clamp<size_t>(at_once, 1, running_children.size());
  for (size_t next = 0; next < jobs.size() || !running.empty();) {
    if (next < jobs.size() && running.size() < most) {
      const pid_t child = Start(jobs[next].command, jobs[next].redirection);
      *std::find(running_children.begin(), running_children.end(), 0) = child;
      running[child] = next++;
      continue;
    }
    const auto [child, status] = Await(-1, jobs[0].command[0]);
    if (const auto job = running.extract(child)) {
      *std::find(running_children.begin(), running_children.end(), child) = 0;
      statuses[job.mapped()] = status;
      if (status != 0) next = jobs.size();
    }
  }
  return statuses;
}

}  // namespace foothill
