// A compiler's arguments, sorted by the step that needs them.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace foothill::compiler {

struct Argument {
  enum class Role : uint8_t {
    kFlag,          // for every step
    kDependencies,  // -MD and its kin
    kLastStep,      // the output, the mode, and what the linker takes
    kSource,
  };

  Role role;
  std::vector<std::string> words;
};

struct CommandLine {
  std::string compiler;
  std::string launch_headers;  // if set, the file to write them to; nothing is compiled
  std::string output;
  std::vector<Argument> arguments;
  bool links = true;
  bool only_preprocesses = false;

  bool Has(std::string_view flag) const;
};

// FOOTHILL_CXX, or else c++.
std::string DefaultCompiler();

// Throws std::invalid_argument for misuse.
CommandLine ParseCommandLine(std::span<const std::string> words);

}  // namespace foothill::compiler
