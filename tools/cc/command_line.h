// A compiler's arguments, sorted by the step that needs them.
#pragma once

#include <span>

#include "cc/compilers.h"

namespace foothill::compiler {

struct Argument {
  enum class Role : uint8_t {
    kFlag,          // for every step
    kDependencies,  // -MD and its kin
    kLastStep,      // the output, the mode, and what the linker takes
    kSource,
  };

  Role role;
  Words words;

  bool IsFile() const { return words[0] == "-" || !words[0].starts_with('-'); }
};

struct CommandLine {
  Compilers compilers = DefaultCompilers();
  std::string launch_headers{};  // if set, the file to write them to; nothing is compiled
  std::string cache{};           // if set, the folder that keeps the objects of a link
  std::string output{};
  std::vector<Argument> arguments{};
  Words response_files{};
  bool links = true;
  bool only_preprocesses = false;
  bool is_for_torch_npu = false;  // if it names that wheel's headers

  bool Has(std::string_view flag) const;
};

bool NamesASource(std::string_view path);

// Throws std::invalid_argument for misuse.
CommandLine ParseCommandLine(std::span<const std::string> words);

// The same, after reading the response files.
CommandLine ReadCommandLine(const Words& words);

}  // namespace foothill::compiler
