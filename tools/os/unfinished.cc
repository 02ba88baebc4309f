#include "os/unfinished.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <random>
#include <set>
#include <thread>

#include "os/files.h"

namespace foothill {
namespace {

struct Unfinished {
  std::recursive_mutex mutex;
  std::set<std::filesystem::path> paths;
};

// A forked child starts afresh, as a thread that it lacks may have held the lock.
Unfinished* unfinished = new Unfinished;
[[maybe_unused]] const int fresh_in_child =
    pthread_atfork(nullptr, nullptr, [] { unfinished = new Unfinished; });

void RemoveQuietly(const std::filesystem::path& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace

std::unique_lock<std::recursive_mutex> UnfinishedPath::Hold() {
  return std::unique_lock(unfinished->mutex);
}

UnfinishedPath::UnfinishedPath(const std::filesystem::path& target) {
  std::random_device random;
  path_ = target.parent_path() / fmt::format(".foothill-{:08x}{:08x}.partial", random(), random());
  const auto held = Hold();
  unfinished->paths.insert(path_);
}

UnfinishedPath::~UnfinishedPath() {
  const auto held = Hold();
  RemoveQuietly(path_);
  unfinished->paths.erase(path_);
}

void UnfinishedPath::CleanUpOnSignals() {
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file size is an error like a full disk
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction current {};
    if (sigaction(signal, nullptr, &current) == 0 && current.sa_handler != SIG_IGN)
      sigaddset(&signals, signal);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals] {
    int signal = 0;
    if (sigwait(&signals, &signal) != 0) return;
    const auto held = Hold();
    for (const std::filesystem::path& path : unfinished->paths) RemoveQuietly(path);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    raise(signal);
  }).detach();
}

void Rename(const std::filesystem::path& from, const std::filesystem::path& to, bool replace) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), replace ? 0 : RENAME_NOREPLACE) == 0)
    return;
  if (errno != EINVAL && errno != ENOSYS) FailOnFile("write", to);
  // A file system without that flag, such as NFS. A link cannot replace either; but not all have
  // links.
  if (!replace && link(from.c_str(), to.c_str()) == 0) return void(unlink(from.c_str()));
  errno = EEXIST;
  if ((!replace && std::filesystem::exists(std::filesystem::symlink_status(to))) ||
      std::rename(from.c_str(), to.c_str()) != 0)
    FailOnFile("write", to);
}

void FlushFolder(const std::filesystem::path& folder) {
  const Descriptor file(
      open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (file.get() >= 0 && fsync(file.get()) != 0 && (errno == EIO || errno == ENOSPC))
    FailOnFile("flush", folder);
}

}  // namespace foothill
