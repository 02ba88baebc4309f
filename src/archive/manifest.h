// The list of what a compressed folder was made from. docs/fh-format.md has its format.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace foothill::archive {

struct Manifest {
  static constexpr std::string_view kFileName = ".foothill-manifest";

  struct Entry {
    bool is_folder = false;
    uint32_t mode = 0;
    int64_t seconds = 0;  // of its last change
    uint32_t nanoseconds = 0;
  };

  // It is empty for a folder that has none. These two throw for one that is damaged.
  static Manifest Of(const std::string& folder);
  static Manifest Parse(std::string_view records);

  std::string Records() const;

  // Throws, with their names, if the folder lacks the archives of any files.
  void RequireNothingLost(const std::string& folder) const;

  std::map<std::string, Entry> entries;  // by path within the folder, whose own is empty
};

}  // namespace foothill::archive
#pragma GCC visibility pop
