// Files, for the command line. Failures are exceptions that name the path.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "os/unfinished.h"

namespace foothill {

struct FileError : std::system_error {
  using std::system_error::system_error;
};

// As in `cannot read "a": ` and errno's reason.
[[noreturn]] void FailOnFile(std::string_view verb, const std::filesystem::path& path);

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return number_; }

 private:
  int number_;
};

// After a failed read or write: whether it may be tried again. It waits if the file does not block.
bool AwaitRetry(int descriptor, bool writing);

// Messages name the descriptor by `path`.
void WriteAll(int descriptor, std::string_view bytes, const std::filesystem::path& path);

// Opens /dev/null on each of descriptors 0 to 2 that is closed, for this process and its children.
// Messages are then dropped, but reading standard input and writing standard output still fail.
void FillClosedStreams();

// Lets a pipe hold a whole chunk. Anything else is left as it is.
void WidenPipe(int descriptor);

// For `-` as an output, /dev/stdout and their like. Opening those anew would lose the file's
// position.
std::optional<int> DescriptorNamed(const std::filesystem::path& path);

// A device, a pipe, or another name for a file that is open already, such as /dev/stdout.
bool IsWrittenInPlace(const std::filesystem::path& path);

std::filesystem::path TemporaryFolder();

std::string ReadFile(const std::filesystem::path& path);

// A name that DescriptorNamed knows is written at the descriptor's position.
void WriteFile(const std::filesystem::path& path, std::string_view text);

// Leaves a file alone that has this text already, so that nothing is rebuilt over it.
void UpdateFile(const std::filesystem::path& path, std::string_view text);

// Makes its parents too.
void MakeFolder(const std::filesystem::path& folder);

// Makes the folder, and waits until no other process has it. Closing the descriptor releases it.
int LockFolder(const std::filesystem::path& folder);

// A new private folder, removed with all that is in it.
class ScratchFolder {
 public:
  ScratchFolder();

  const std::filesystem::path& path() const { return folder_->path(); }

 private:
  std::optional<UnfinishedPath> folder_;
};

}  // namespace foothill
