// The programs of Ascend's toolkit that projects call. Each is a link to the foothill command.
#pragma once

#include <filesystem>

#include "cc/word_lists.h"

namespace foothill::toolkit {

using compiler::Words;
using compiler::operator+;  // NOLINT(misc-unused-using-decls): it is used by lookup

// Each takes the arguments after the program's name, and throws on failure.
void RunMsopgen(const std::filesystem::path& install, const Words& arguments);
void RunOpBuild(const std::filesystem::path& install, const Words& arguments);
void RunOpc(const std::filesystem::path& install, const Words& arguments);
void RunAtc(const std::filesystem::path& install, const Words& arguments);
void RunNpuSmi(const std::filesystem::path& install, const Words& arguments);

// op_build leaves a copy of the host's library by this name, in which opc finds the definitions.
inline constexpr std::string_view kDefinitionsFile = "foothill_definitions.so";

}  // namespace foothill::toolkit
