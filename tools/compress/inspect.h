#pragma once

#include <string>
#include <vector>

namespace foothill::files {

// Prints the tensors of an archive, or of each in a folder.
void Inspect(const std::string& input, bool as_json, const std::vector<std::string>& bases);

}  // namespace foothill::files
