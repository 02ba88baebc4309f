#pragma once

#include <filesystem>
#include <mutex>
#include <string>

namespace foothill {

// A temporary name. Whatever is there goes when this does, or when the process is told to end.
class UnfinishedPath {
 public:
  // Messages call it `meant`, or a temporary file if that is empty.
  UnfinishedPath(std::filesystem::path path, const std::filesystem::path& meant);
  explicit UnfinishedPath(const std::filesystem::path& target)
      : UnfinishedPath(HiddenNameIn(target.parent_path()), target) {}
  ~UnfinishedPath();
  UnfinishedPath(const UnfinishedPath&) = delete;
  UnfinishedPath& operator=(const UnfinishedPath&) = delete;

  const std::filesystem::path& path() const { return path_; }

  static std::filesystem::path HiddenNameIn(const std::filesystem::path& folder);

  // The path in quotes. One within an unfinished path gets the name that the user knows.
  static std::string Describe(const std::filesystem::path& path);

  // Holds such a signal back, while something is made, moved or started.
  static std::unique_lock<std::recursive_mutex> Hold();

  static void RemoveAll();

 private:
  std::filesystem::path path_;
};

// Atomically. Unless `replace`, it fails if `to` exists.
void Rename(const std::filesystem::path& from, const std::filesystem::path& to, bool replace);

// Makes the changes to a folder's names last, as far as its file system can.
void FlushFolder(const std::filesystem::path& folder);

}  // namespace foothill
