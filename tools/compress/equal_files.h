#pragma once

#include <map>

#include "compress/tree.h"

namespace foothill::files {

// For each of the tree's files that has the same bytes as an earlier one, this gives the first of
// them.
std::map<std::filesystem::path, std::filesystem::path> FindEqualFiles(const Tree& tree);

}  // namespace foothill::files
