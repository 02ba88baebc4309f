#pragma once

#include <string>
#include <vector>

namespace foothill::watch {

struct ProfileOptions {
  std::string json_path;
  std::string trace_path;
};

// Prints a picture of each kernel that the program launched. Returns the program's status, or 1
// in place of 0 if the picture is incomplete.
int Profile(const std::vector<std::string>& command, const ProfileOptions& options);

}  // namespace foothill::watch
