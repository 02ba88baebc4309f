#pragma once

#include <string>
#include <vector>

#include "base/finding.h"

namespace foothill::watch {

struct CheckOptions {
  std::string json_path;
  std::vector<std::string> off;  // names of kinds
  bool is_strict = false;
};

// Returns 1 if an error was found, or a warning in a strict run, and else the program's status. It
// returns 0 only if all that the program did was examined.
int Check(const std::vector<std::string>& command, CheckOptions options);

}  // namespace foothill::watch
