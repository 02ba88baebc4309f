#pragma once

#include <algorithm>
#include <map>

#include "base/tensor_view.h"

namespace foothill::checks {

// Values for ranges that do not overlap. Neighbours with equal values become one.
template <class Value>
class RangeMap {
 public:
  void Clear() { pieces_.clear(); }

  void Erase(ByteRange range) {
    if (range.begin < range.end) Cut(range, pieces_.upper_bound(range.begin));
  }

  void Assign(ByteRange range, const Value& value) {
    if (range.begin >= range.end) return;
    auto after = pieces_.upper_bound(range.begin);
    // A loop mostly gives the very same range a new value, which needs no new piece.
    if (after != pieces_.end() && after->first == range.end && after->second.begin == range.begin &&
        !Continues(std::next(after), range.end, value)) {
      after->second.value = value;
    } else if (after = Cut(range, after); Continues(after, range.end, value)) {
      after->second.begin = range.begin;
    } else {
      after = pieces_.emplace_hint(after, range.end, Piece{range.begin, value});
    }
    if (after == pieces_.begin()) return;
    const auto before = std::prev(after);
    if (before->first != range.begin || !(before->second.value == value)) return;
    after->second.begin = before->second.begin;
    pieces_.erase(before);
  }

  // Gives the value of the lowest part of the range that has one, or null.
  const Value* FirstIn(ByteRange range) const {
    const auto at = pieces_.upper_bound(range.begin);
    return at != pieces_.end() && at->second.begin < range.end ? &at->second.value : nullptr;
  }

  // Calls body(part, value), in order, for the parts of the range that have a value.
  template <class Body>
  void ForEach(ByteRange range, const Body& body) const {
    for (auto at = pieces_.upper_bound(range.begin);
         at != pieces_.end() && at->second.begin < range.end; ++at) {
      body(ByteRange{std::max(range.begin, at->second.begin), std::min(range.end, at->first)},
           at->second.value);
    }
  }

 private:
  struct Piece {
    int64_t begin;
    Value value;
  };

  using Place = typename std::map<int64_t, Piece>::iterator;

  bool Continues(Place at, int64_t end, const Value& value) const {
    return at != pieces_.end() && at->second.begin == end && at->second.value == value;
  }

  // Empties the range, and gives the first piece after it. `at` is the first that ends in or after
  // it.
  Place Cut(ByteRange range, Place at) {
    if (at != pieces_.end() && at->second.begin < range.begin)
      pieces_.emplace_hint(at, range.begin, at->second);
    while (at != pieces_.end() && at->first <= range.end) at = pieces_.erase(at);
    if (at != pieces_.end()) at->second.begin = std::max(at->second.begin, range.end);
    return at;
  }

  std::map<int64_t, Piece> pieces_;  // by their ends
};

}  // namespace foothill::checks
