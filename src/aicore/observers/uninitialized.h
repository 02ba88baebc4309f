#pragma once

#include <optional>
#include <vector>

#include "aicore/core.h"
#include "aicore/observers/range_map.h"

namespace foothill::checks {

// This check follows never-written bytes through the vector and cube units, bit by bit, and reports
// it only if it reaches GM.
class Uninitialized {
 public:
  explicit Uninitialized(aicore::Core& core) : core_(core) {}

  void On(const aicore::BlockBegan& event);
  void On(const aicore::UbExposed& event);
  void On(const aicore::Flowed& flow);
  void On(const aicore::Folded& fold);
  void On(const aicore::FractalsLoaded& load);
  void On(const aicore::Multiplied& event);
  void On(const aicore::SentToGm& sent) const;

 private:
  // The instruction that first computed on never-written bytes. It has no name until one has.
  struct Origin {
    isa::Call call{nullptr, isa::Here()};
    isa::Space space = isa::Space::kUb;  // where that instruction found them

    bool operator==(const Origin& other) const {
      return call.name == other.call.name && call.site.line == other.call.site.line;
    }
  };

  // What is unwritten in one of Mmad's operands.
  struct Gaps {
    std::vector<std::optional<Origin>> lines;  // A's rows, or B's columns
    bool in_padding = false;                   // of K
    bool in_data = false;
  };

  Origin PassedOn(const Origin& origin, ByteRange bits) const {
    return origin.call.name != nullptr ? origin
                                       : Origin{core_.call(), aicore::SpaceOf(bits.begin / 8)};
  }
  void Turn(const aicore::FractalsLoaded& load, const aicore::Square& square);
  Gaps GapsIn(const aicore::Multiplied& event, bool is_a) const;
  void SpoilLines(const aicore::Multiplied& event, const Gaps& rows, const Gaps& columns);
  void Spoil(ByteRange bits, const Origin& origin);
  void Collect(const aicore::Track& source, int64_t lanes);

  aicore::Core& core_;
  RangeMap<Origin> unwritten_;  // in bits
  RangeMap<bool> exposed_;      // a pointer may write these at any time
  std::vector<std::pair<ByteRange, Origin>> spoiled_lanes_;
};

}  // namespace foothill::checks
