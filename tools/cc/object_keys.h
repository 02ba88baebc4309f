// What a compiled object depends on. Links are never cached, so libraries need no key.
#pragma once

#include <filesystem>
#include <set>

#include "cc/word_lists.h"

namespace foothill::compiler {

// 32 hexadecimal digits.
std::string Digest(std::string_view text);

// The keys of the objects that one compiler makes with one list of flags.
class ObjectKeys {
 public:
  // This asks the compiler what it would run, so wrappers, spec files and the environment count.
  explicit ObjectKeys(const Words& compiler_and_flags);

  // The preprocessed text stands for every header, and for where each was found.
  std::string For(std::string_view preprocessed) const;

  // False if compiling reads a file that no key covers, as `.incbin` does.
  bool Cover(std::string_view preprocessed) const;

 private:
  std::string steps_;
  bool reads_profiles_ = false;
};

// Removes the files of a cache that have a key for a name, except those in use.
void PruneCache(const std::filesystem::path& cache, const std::set<std::filesystem::path>& used);

}  // namespace foothill::compiler
