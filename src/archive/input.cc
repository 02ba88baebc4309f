#include "archive/input.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace foothill::archive {

size_t Input::Fill(uint8_t* buffer, size_t size) {
  size_t done = 0;
  while (done < size && !has_ended_) {
    const size_t more = (*read_)(buffer + done, size - done);
    if (more > size - done) FailInvalid("the read function returned {} when asked for {} bytes", more, size - done);
    has_ended_ = more == 0;
    done += more;
  }
  return done;
}

Bytes Input::Peek(uint64_t offset, size_t size) {
  if (read_ == nullptr) return Clipped(memory_, offset, size);
  const size_t wanted = offset - position_ + size;
  if (peeked_.size() - peeked_taken_ < wanted) {
    peeked_.erase(peeked_.begin(), peeked_.begin() + static_cast<ptrdiff_t>(std::exchange(peeked_taken_, 0)));
  }
  // In steps, as the size may be a file's own claim.
  while (peeked_.size() - peeked_taken_ < wanted && !has_ended_) {
    const size_t had = peeked_.size();
    peeked_.resize(std::min(wanted, had + kMostChunkBytes));
    peeked_.resize(had + Fill(peeked_.data() + had, peeked_.size() - had));
  }
  return Clipped(peeked_, peeked_taken_ + offset - position_, size);
}

Bytes Input::Take(size_t size, uint8_t* buffer) {
  Bytes taken = read_ == nullptr ? Clipped(memory_, position_, size) : Clipped(peeked_, peeked_taken_, size);
  if (read_ != nullptr) {
    std::ranges::copy(taken, buffer);
    peeked_taken_ += taken.size();
    taken = {buffer, taken.size() + Fill(buffer + taken.size(), size - taken.size())};
  }
  position_ += taken.size();
  return taken;
}

}  // namespace foothill::archive
