#pragma once

#include <mutex>

#include "aicore/core.h"
#include "aicore/observers/range_map.h"

namespace foothill::checks {

// This check finds bytes of an operator's output that its kernel leaves as they were. One object
// serves all the cores of a launch.
class UnwrittenOutput {
 public:
  explicit UnwrittenOutput(const aicore::Kernel& kernel);

  void On(const aicore::GmAccessed& access);
  void Finish(aicore::Findings& findings) const;

 private:
  struct Output {
    aicore::KernelOutput place;
    // A write through a raw pointer is not announced, so it is known only by what it changes.
    std::vector<uint8_t> before;
    RangeMap<bool> unwritten{};
  };

  const aicore::Kernel& kernel_;
  std::mutex mutex_;
  std::vector<Output> outputs_;
};

}  // namespace foothill::checks
