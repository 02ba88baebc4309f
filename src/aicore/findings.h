#pragma once

#include <map>
#include <mutex>
#include <tuple>
#include <vector>

#include "base/finding.h"

namespace foothill::aicore {

// The findings of one launch, which any thread may add to. Where several have the same kind and
// line, the lowest block's first finding is kept and the rest are counted. So the result does not
// depend on scheduling.
class Findings {
 public:
  explicit Findings(bool heeds_waivers) : heeds_waivers_(heeds_waivers) {}

  // A block's findings are ordered by their core, and then by its count of instructions.
  using Step = std::pair<int64_t, int64_t>;
  void Add(Finding finding, Step step);

  // The findings are sorted by block, and then by step.
  std::vector<Finding> Sorted() const;

  // Reports the findings so far, for a launch that will never return them.
  void PublishUnfinished() const;

 private:
  struct Entry {
    Finding finding;
    Step step;

    auto Order() const { return std::pair(finding.block, step); }
  };

  const bool heeds_waivers_;
  mutable std::mutex mutex_;
  std::map<std::tuple<Kind, Severity, Location>, Entry> by_site_;
};

}  // namespace foothill::aicore
