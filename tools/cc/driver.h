#pragma once

#include <filesystem>

#include "cc/command_line.h"

namespace foothill::compiler {

// Preprocesses, rewrites and compiles, against the tree at `root`. Returns the compiler's status.
int Compile(const CommandLine& line, const std::filesystem::path& root);

}  // namespace foothill::compiler
