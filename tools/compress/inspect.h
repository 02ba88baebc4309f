#pragma once

#include <string>

namespace foothill::files {

// Prints the tensors of an archive, or of each in a folder.
void Inspect(const std::string& input, bool as_json);

}  // namespace foothill::files
