// From addresses of code to the user's lines, with addr2line.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/finding.h"

namespace foothill {

// This names an instruction in a way that holds outside its process.
struct CodeAddress {
  std::string module;
  uint64_t offset = 0;
};

// Each address points just past the start of its instruction, as a return address does. Those in
// the module that has this function are left out.
std::vector<CodeAddress> CodeAddressesOf(std::span<const void* const> frames);

// Gives a function's name and place, as in "optiling::Tile (add.cpp:12)". The result is empty
// without symbols or addr2line.
std::string DescribeFunction(const void* function);

class SourceLines {
 public:
  // Gives the innermost line that is in neither a system header nor one of Foothill's. Failing
  // that, it gives a module and an address.
  Location Locate(const std::vector<CodeAddress>& frames);

 private:
  std::map<std::pair<std::string, uint64_t>, std::optional<Location>> known_;
};

}  // namespace foothill
