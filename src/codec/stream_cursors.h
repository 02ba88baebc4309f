#pragma once

#include <cstdint>

#include "codec/streams.h"

namespace foothill::codec {

// The decoder's place in each stream. It keeps the unchecked vector loads of the hot loop inside
// the block, by saying how many rows are safe, and by moving a stream to a padded copy when it
// nears the block's end.
class StreamCursors {
 public:
  // The sizes must fit within coded.readable.
  explicit StreamCursors(const CodedStreams& coded);
  StreamCursors(const StreamCursors&) = delete;
  StreamCursors& operator=(const StreamCursors&) = delete;

  // How many rows can be read whatever they hold; 0 if a stream has run past its end.
  size_t SafeRows();

  bool AllAtEnd() const { return next == end_; }

  ReadCursors next{};

 private:
  static constexpr size_t kTailBytes = 4 * kMaxGroupBytes;

  ReadCursors end_{};
  ReadCursors limit_{};
  // Padded enough that a stream which has moved here never needs to move again.
  uint8_t tails_[kStreams][4 * kTailBytes];
};

}  // namespace foothill::codec
