#pragma once

#include <string>
#include <vector>

namespace foothill::watch {

// Prints a picture of each kernel that the program launched. Returns the program's status, or 1
// in place of 0 if the picture is incomplete.
int Profile(const std::vector<std::string>& command, const std::string& json_path);

}  // namespace foothill::watch
