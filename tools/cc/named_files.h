// Which files a compiler's arguments make it read, and which they make it write.
#pragma once

#include "cc/command_line.h"

namespace foothill::compiler {

// Sources, objects, libraries, scripts, response files and the compiler. Headers are not among
// them, and a library is listed in every folder where the linker may find it.
Words InputsOf(const CommandLine& line);

// The files that flags such as -o, -MF and -Wl,-Map name.
Words NamedOutputsOf(const CommandLine& line);

// Those, and the files whose names the compiler chooses, such as a.out.
Words OutputsOf(const CommandLine& line);

bool NamesAnOutput(const Argument& argument);

// Where -MD or -MMD writes the make rule for a source.
std::string DependencyFileOf(const CommandLine& line, const std::string& source);

}  // namespace foothill::compiler
