// The tool's end of the journal that base/journal.h describes.
#pragma once

#include <filesystem>
#include <memory>

#include "base/journal.h"
#include "os/files.h"

namespace foothill::watch {

class JournalFile {
 public:
  JournalFile();

  const std::filesystem::path& path() const { return path_; }

  // It is read through a descriptor, so removing the file loses nothing that was written.
  std::string Text() const;

  // How many records the programs have tried to write.
  int64_t RecordsMade() const { return count_->records; }

  // Whether another process that has loaded Foothill is still running.
  bool HasWriters() const;

 private:
  struct Detach {
    void operator()(JournalCount* count) const;
  };

  ScratchFolder folder_;
  int segment_;
  std::unique_ptr<JournalCount, Detach> count_;
  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace foothill::watch
