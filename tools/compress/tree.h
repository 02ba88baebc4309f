// What a command's input consists of.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "os/inputs.h"

namespace foothill::files {

inline constexpr std::string_view kSuffix = ".fh";

// Links are followed, since those of a Hugging Face snapshot lead out of it.
struct Tree {
  // Throws for a link that leads nowhere or in a circle, and for a device or pipe inside a folder.
  explicit Tree(std::filesystem::path path);

  std::filesystem::path PathOf(const std::filesystem::path& file) const {
    return is_folder ? root / file : root;
  }

  std::filesystem::path root;
  bool is_folder = false;
  std::vector<std::filesystem::path> folders;  // within the root, each before its own
  std::vector<std::filesystem::path> files;    // for a root that is a file, one empty path
  uint64_t bytes = 0;
  Inputs inputs;  // all of those

 private:
  using Identity = std::pair<uint64_t, uint64_t>;

  void Add(const std::filesystem::path& entry, std::vector<Identity>& above);
};

// Without a slash at the end, which a shell's completion adds.
std::filesystem::path Tidied(std::string path);

// Runs `body`, and puts the file's name before the message of what it throws.
void Concerning(const std::filesystem::path& path, const std::function<void()>& body);

std::string NameForMessages(const std::filesystem::path& path);

}  // namespace foothill::files
