#pragma once

#include <map>

#include "aicore/core.h"

namespace foothill::checks {

// This check finds a flag between pipes that is set twice, is left set, or joins a pipe to itself.
class FlagUse {
 public:
  explicit FlagUse(const aicore::Core& core) : core_(core) {}

  void On(const aicore::FlagUsed& flag);
  void On(const aicore::LocalAccessed& /*access*/) {
    last_work_[static_cast<size_t>(core_.pipe())] = core_.step();
  }
  void On(const aicore::BlockEnded& end);

 private:
  struct LastSet {
    aicore::FlagUsed flag;
    isa::Call call;
    int64_t step;
  };

  const aicore::Core& core_;
  std::map<int64_t, LastSet> sets_;  // by token
  std::array<int64_t, aicore::kPipeNumbers> last_work_{};
};

}  // namespace foothill::checks
