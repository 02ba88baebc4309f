#include "system/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

#include "base/text.h"

namespace foothill {
namespace {

constinit std::atomic<pid_t> running_child = 0;

class ForwardedSignals {
 public:
  ForwardedSignals() {
    struct sigaction forward {};
    forward.sa_flags = SA_SIGINFO | SA_RESTART;
    forward.sa_sigaction = [](int signal, siginfo_t* info, void* /*context*/) {
      // The terminal's own reach the whole process group already.
      if (info->si_code != SI_KERNEL && running_child > 0) kill(running_child, signal);
    };
    for (size_t i = 0; i < kSignals.size(); ++i) {
      sigaction(kSignals[i], nullptr, &saved_[i]);
      if (saved_[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &forward, nullptr);
    }
  }
  ~ForwardedSignals() {
    running_child = 0;
    for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &saved_[i], nullptr);
  }
  ForwardedSignals(const ForwardedSignals&) = delete;
  ForwardedSignals& operator=(const ForwardedSignals&) = delete;

 private:
  static constexpr std::array kSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  std::array<struct sigaction, kSignals.size()> saved_{};
};

}  // namespace

int RunProgram(const std::vector<std::string>& command, const Redirection& redirection) {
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
  const ForwardedSignals signals;
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw CannotRun("cannot run " + Quoted(command[0]) + ": " + std::strerror(error));
  running_child = child;
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR)
      throw CannotRun("lost track of " + Quoted(command[0]) + ": " + std::strerror(errno));
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace foothill
