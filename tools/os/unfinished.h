#pragma once

#include <filesystem>
#include <mutex>

namespace foothill {

// A hidden name beside `target`. Whatever is there goes when this does, or when the process is told
// to end.
class UnfinishedPath {
 public:
  explicit UnfinishedPath(const std::filesystem::path& target);
  ~UnfinishedPath();
  UnfinishedPath(const UnfinishedPath&) = delete;
  UnfinishedPath& operator=(const UnfinishedPath&) = delete;

  const std::filesystem::path& path() const { return path_; }

  // Call before any thread starts.
  static void CleanUpOnSignals();

  // Holds such a signal back, while something is made or moved.
  static std::unique_lock<std::recursive_mutex> Hold();

 private:
  std::filesystem::path path_;
};

// Atomically. Unless `replace`, it fails if `to` exists.
void Rename(const std::filesystem::path& from, const std::filesystem::path& to, bool replace);

// Makes the changes to a folder's names last, as far as its file system can.
void FlushFolder(const std::filesystem::path& folder);

}  // namespace foothill
