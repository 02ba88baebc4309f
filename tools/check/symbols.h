#pragma once

#include <map>

#include "base/finding.h"
#include "check/watched_run.h"

namespace foothill::watch {

// From the frames of a host call to the user's line, with addr2line.
class Symbols {
 public:
  // The innermost line that is not in a system header. Failing that, a module and an address.
  Location Locate(const Json& frames);

 private:
  const std::optional<Location>& LineOf(const std::string& module, uint64_t address);

  std::map<std::pair<std::string, uint64_t>, std::optional<Location>> known_;
};

}  // namespace foothill::watch
