// Whole files, for the command line. Failures are exceptions that name the path.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace foothill {

std::string ReadFile(const std::filesystem::path& path);
void WriteFile(const std::filesystem::path& path, std::string_view text);

// Leaves a file alone that has this text already, so that nothing is rebuilt over it.
void UpdateFile(const std::filesystem::path& path, std::string_view text);

// A new private folder, removed with all that is in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace foothill
