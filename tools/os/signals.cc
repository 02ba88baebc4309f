#include "os/signals.h"

#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <set>
#include <sstream>
#include <thread>
#include <vector>

#include "os/unfinished.h"

namespace foothill {
namespace {

// A program has this long to remove its own temporary files before it is killed.
constexpr std::chrono::seconds kGrace{2};

constinit std::atomic<int> ending_signal = 0;
pid_t command_process = 0;
sem_t told_to_end;

// A shell may have started these before it became this program, as for `2> >(tee log)`.
std::vector<pid_t>& inherited_children = *new std::vector<pid_t>;

void DieOf(int signal) {
  std::signal(signal, SIG_DFL);
  raise(signal);
}

void NoteSignal(int signal) {
  // A forked child has this handler, but not the thread that acts on it.
  if (getpid() != command_process) return DieOf(signal);
  ending_signal = signal;
  sem_post(&told_to_end);
}

void HandleUnlessIgnored(int signal, void (*handler)(int)) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

std::vector<pid_t> Children() {
  std::vector<pid_t> children;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", unreadable)) {
    if (std::atoi(entry.path().filename().c_str()) == 0) continue;
    std::string line;  // It reads "PID (NAME) STATE PARENT ...".
    std::getline(std::ifstream(entry.path() / "stat"), line, '\0');
    char state = 0;
    pid_t parent = 0;
    std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent;
    if (parent == getpid() && std::ranges::count(inherited_children, std::stoi(line)) == 0)
      children.push_back(std::stoi(line));
  }
  return children;
}

}  // namespace

void EndCleanlyOnSignals() {
  command_process = getpid();
  siginfo_t any{};
  if (waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) == 0) inherited_children = Children();
  // Orphans become our children, so a compiler's own subprocesses can be found after it has ended.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sem_init(&told_to_end, 0, 0);
  for (const int signal : kEndingSignals) HandleUnlessIgnored(signal, NoteSignal);
  HandleUnlessIgnored(SIGPIPE, NoteSignal);
  // A limit on file size is then an error like a full disk. Children would inherit SIG_IGN.
  HandleUnlessIgnored(SIGXFSZ, [](int /*signal*/) {});
  std::thread([] {
    while (sem_wait(&told_to_end) != 0) {
    }
    const int signal = ending_signal;
    const auto held = UnfinishedPath::Hold();
    StopDescendants();
    UnfinishedPath::RemoveAll();
    DieOf(signal);
    _exit(128 + signal);  // The first process of a container cannot die of its own signal.
  }).detach();
}

void StallIfEnding() {
  while (ending_signal != 0) pause();
}

void StopDescendants() {
  const auto start = std::chrono::steady_clock::now();
  std::set<pid_t> asked;
  for (std::vector<pid_t> children; !(children = Children()).empty();) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > 2 * kGrace) return;  // What is left is not ours to kill.
    for (const pid_t child : children) {
      if (waitpid(child, nullptr, WNOHANG) != 0) continue;
      if (asked.insert(child).second) kill(child, SIGTERM);
      if (waited > kGrace) kill(child, SIGKILL);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace foothill
