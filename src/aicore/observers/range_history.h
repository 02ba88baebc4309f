#pragma once

#include <vector>

#include "aicore/observers/range_map.h"

namespace foothill::checks {

// For each byte, this keeps the last kDepth values that were given to it.
template <class Value, size_t kDepth>
class RangeHistory {
 public:
  void Add(ByteRange range, const Value& value) {
    const size_t deepest = std::min(DepthIn(range), kDepth - 1);
    if (deepest == layers_.size()) layers_.emplace_back();
    for (size_t depth = deepest; depth > 0; --depth) {
      layers_[depth - 1].ForEach(
          range, [&](ByteRange part, const Value& older) { layers_[depth].Assign(part, older); });
    }
    layers_[0].Assign(range, value);
  }

  // Calls body(value) at least once for each value that some byte of the range keeps.
  template <class Body>
  void ForEach(ByteRange range, const Body& body) const {
    for (size_t depth = DepthIn(range); depth > 0; --depth)
      layers_[depth - 1].ForEach(range, [&](ByteRange /*part*/, const Value& kept) { body(kept); });
  }

 private:
  size_t DepthIn(ByteRange range) const {
    size_t depth = 0;
    while (depth < layers_.size() && layers_[depth].FirstIn(range) != nullptr) ++depth;
    return depth;
  }

  std::vector<RangeMap<Value>> layers_;  // The first layer has each byte's newest value.
};

}  // namespace foothill::checks
