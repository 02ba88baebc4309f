#pragma once

#include <sys/stat.h>

#include "os/files.h"

namespace foothill {

// A file that is read from the front; `-` is standard input.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  const struct stat& facts() const { return facts_; }

  // 0 only at the end.
  size_t Read(void* buffer, size_t size);

  // This is for a regular file, and gives fewer only at its end. It does not move the place of
  // Read.
  size_t ReadAt(uint64_t offset, void* buffer, size_t size);

  // Throws if it has been written to since it was opened.
  void RequireUnchanged() const;

 private:
  std::filesystem::path path_;
  Descriptor file_;
  struct stat facts_ {};
};

}  // namespace foothill
