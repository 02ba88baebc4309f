#pragma once

#include <sys/stat.h>

#include <optional>

#include "os/files.h"
#include "os/unfinished.h"

namespace foothill {

// A file that appears under its name only when it is whole and flushed. `-`, which is standard
// output, and devices and pipes are simply written to.
class OutputFile {
 public:
  // If `like` is a regular file's, the new one gets its permissions and its time.
  OutputFile(const std::filesystem::path& path, bool replace, const struct stat& like);

  void Write(const void* bytes, size_t size);
  void Commit();

 private:
  int Open();

  std::filesystem::path path_;
  bool replace_;
  struct stat like_;
  std::optional<UnfinishedPath> unfinished_;
  bool is_nameless_ = false;
  Descriptor file_;
  off_t written_ = 0;
  off_t flushing_ = 0;
};

// Puts the bytes there in one step, since a running program may have the earlier file loaded.
// Returns whether the file has changed.
bool ReplaceFile(const std::filesystem::path& file, const std::string& bytes);

// Makes a symbolic link, or points it elsewhere, in one step.
void ReplaceLink(const std::filesystem::path& link, const std::filesystem::path& target);

}  // namespace foothill
