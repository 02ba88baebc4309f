#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "cc/tokens.h"

namespace foothill::compiler {

// The types of aclrtlaunch_NAME's parameters. Its header cannot include the kernel's own, so a
// number keeps its type, any pointer is void*, and a struct is passed by a pointer to host memory.
class StubTypes {
 public:
  explicit StubTypes(const Tokens& tokens) : tokens_(tokens) {}

  // For the tokens of one declaration, with or without its name.
  std::string For(size_t begin, size_t end, int depth = 0);

 private:
  std::string ForName(std::string_view name, int depth);
  std::optional<std::string> DeclaredAt(size_t index, int depth);

  const Tokens& tokens_;
  std::map<std::string_view, std::string> known_;
  std::unordered_map<std::string_view, std::vector<size_t>> uses_;  // filled when first needed
};

}  // namespace foothill::compiler
