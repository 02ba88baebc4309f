#include "codec/stream_cursors.h"

#include <algorithm>

namespace foothill::codec {

StreamCursors::StreamCursors(const CodedStreams& coded) {
  const uint8_t* at = coded.readable.data();
  limit_.fill(at + coded.readable.size());
  for (size_t stream = 0; stream < kStreams; ++stream) {
    next[stream] = at;
    at += coded.sizes[stream];
    end_[stream] = at;
  }
}

size_t StreamCursors::SafeRows() {
  size_t safe_bytes = SIZE_MAX;
  for (size_t stream = 0; stream < kStreams; ++stream) {
    if (next[stream] > end_[stream]) return 0;
    if (static_cast<size_t>(limit_[stream] - next[stream]) < kTailBytes) {
      uint8_t* end = std::copy(next[stream], end_[stream], std::begin(tails_[stream]));
      std::fill(end, std::end(tails_[stream]), 0);
      next[stream] = std::begin(tails_[stream]);
      end_[stream] = end;
      limit_[stream] = std::end(tails_[stream]);
    }
    safe_bytes = std::min(safe_bytes, static_cast<size_t>(limit_[stream] - next[stream]));
  }
  return safe_bytes / kMaxGroupBytes;
}

}  // namespace foothill::codec
