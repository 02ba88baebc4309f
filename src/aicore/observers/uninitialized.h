#pragma once

#include <optional>
#include <vector>

#include "aicore/core.h"
#include "aicore/observers/range_map.h"

namespace foothill::checks {

// This check follows never-written UB through the vector unit, bit by bit, and reports it only if
// it reaches GM.
class Uninitialized {
 public:
  explicit Uninitialized(aicore::Core& core) : core_(core) {}

  void On(const aicore::BlockBegan& event);
  void On(const aicore::UbExposed& event);
  void On(const aicore::Flowed& flow);
  void On(const aicore::Folded& fold);
  void On(const aicore::UbAccessed& access) const;

 private:
  // The instruction that first computed on never-written bytes. It has no name until one has.
  struct Origin {
    isa::Call call{nullptr, isa::Here()};

    bool operator==(const Origin& other) const {
      return call.name == other.call.name && call.site.line == other.call.site.line;
    }
  };

  Origin PassedOn(const Origin& origin) const {
    return origin.call.name != nullptr ? origin : Origin{core_.call()};
  }
  void Spoil(ByteRange bits, const Origin& origin);
  void Collect(const aicore::Track& source, int64_t lanes);

  aicore::Core& core_;
  RangeMap<Origin> unwritten_;  // in bits
  RangeMap<bool> exposed_;      // a pointer may write these at any time
  std::vector<std::pair<ByteRange, Origin>> spoiled_lanes_;
};

}  // namespace foothill::checks
