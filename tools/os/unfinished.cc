#include "os/unfinished.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <map>
#include <random>

#include "base/open_file.h"
#include "base/text.h"
#include "os/files.h"

namespace foothill {
namespace {

struct Unfinished {
  std::recursive_mutex mutex;
  std::map<std::filesystem::path, std::filesystem::path> paths;  // with what each is meant to be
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

UnfinishedPath::UnfinishedPath(std::filesystem::path path, const std::filesystem::path& meant)
    : path_(std::move(path)) {
  const auto held = Hold();
  unfinished->paths[path_] = meant;
}

UnfinishedPath::~UnfinishedPath() {
  const auto held = Hold();
  RemoveQuietly(path_);
  unfinished->paths.erase(path_);
}

std::filesystem::path UnfinishedPath::HiddenNameIn(const std::filesystem::path& folder) {
  const ClosedStreamsHeld held;  // The random device may open a file.
  std::random_device random;
  return folder / fmt::format(".foothill-{:08x}{:08x}.partial", random(), random());
}

std::string UnfinishedPath::Describe(const std::filesystem::path& path) {
  const auto held = Hold();
  for (const auto& [hidden, meant] : unfinished->paths) {
    if (path != hidden && !path.native().starts_with(hidden.native() + '/')) continue;
    if (meant.empty()) return "a temporary file in " + Quoted(hidden.parent_path().native());
    return Quoted(meant.native() + path.native().substr(hidden.native().size()));
  }
  return Quoted(path.native());
}

void UnfinishedPath::RemoveAll() {
  const auto held = Hold();
  for (const auto& [hidden, meant] : unfinished->paths) RemoveQuietly(hidden);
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
      OpenDescriptor(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY));
  if (file.get() >= 0 && fsync(file.get()) != 0 && (errno == EIO || errno == ENOSPC))
    FailOnFile("flush", folder);
}

}  // namespace foothill
