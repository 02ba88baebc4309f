#pragma once

#include <filesystem>

#include "cc/entries.h"

namespace foothill::compiler {

struct LaunchHeader {
  std::filesystem::path file;
  std::string text;

  // Whether the file is an earlier run's, which a source may include and a new run may replace.
  bool WasWrittenBefore() const;
};

// The headers that a program includes by kernel only lead to `file`, so a build system that knows
// that one name sees every change.
std::vector<LaunchHeader> LaunchHeadersOf(const std::filesystem::path& file,
                                          const std::vector<Stub>& stubs);

void WriteLaunchHeaders(const std::vector<LaunchHeader>& headers);

}  // namespace foothill::compiler
