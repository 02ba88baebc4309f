#pragma once

#include "compiler/tokens.h"

namespace foothill::compiler {

// What __global__ is defined as while preprocessing, since macros may stamp entries out.
inline constexpr std::string_view kEntryMark = "__foothill_global__";

struct Stub {
  std::string kernel;
  std::string declaration;  // of aclrtlaunch_KERNEL
};

// Removes the marks. Each entry that is no template, overload or static gets its aclrtlaunch_NAME,
// and a description for aclrtBinaryGetFunction.
std::vector<Stub> AddStubs(Tokens& tokens);

}  // namespace foothill::compiler
