#pragma once

#include "cc/tokens.h"

namespace foothill::compiler {

// What __global__ is defined as while preprocessing, since macros may stamp entries out.
inline constexpr std::string_view kEntryMark = "__foothill_global__";

// A kernel's definition, by its tokens.
struct Entry {
  size_t name;
  size_t closing_brace;
  std::vector<bool> template_parameters;  // whether each is a type
};

// Removes the marks.
std::vector<Entry> TakeEntries(Tokens& tokens);

struct Stub {
  std::string kernel;
  std::string declaration;  // of aclrtlaunch_KERNEL
};

// Takes the entries. Each that is no template, overload or static gets its aclrtlaunch_NAME,
// and a description for aclrtBinaryGetFunction.
std::vector<Stub> AddStubs(Tokens& tokens);

}  // namespace foothill::compiler
