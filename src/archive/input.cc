#include "archive/input.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace foothill::archive {

void Input::SkipSpentParts() {
  for (; memory_.empty() && !later_parts_.empty(); later_parts_ = later_parts_.subspan(1)) {
    memory_ = {static_cast<const uint8_t*>(later_parts_[0].bytes), later_parts_[0].size};
  }
}

bool Input::HasInPlace(size_t size) {
  SkipSpentParts();
  return read_ == nullptr && peeked_taken_ == peeked_.size() &&
         (size <= memory_.size() || later_parts_.empty());
}

size_t Input::ReadSome(uint8_t* buffer, size_t size) {
  if (read_ != nullptr) return (*read_)(buffer, size);
  SkipSpentParts();
  const Bytes front = Clipped(memory_, 0, size);
  std::ranges::copy(front, buffer);
  memory_ = memory_.subspan(front.size());
  return front.size();
}

size_t Input::Fill(uint8_t* buffer, size_t size) {
  size_t done = 0;
  while (done < size && !has_ended_) {
    const size_t more = ReadSome(buffer + done, size - done);
    if (more > size - done)
      FailInvalid("the read function returned {} when asked for {} bytes", more, size - done);
    has_ended_ = more == 0;
    done += more;
  }
  return done;
}

Bytes Input::Peek(uint64_t offset, size_t size) {
  const size_t wanted = offset - position_ + size;
  if (HasInPlace(wanted)) return Clipped(memory_, offset - position_, size);
  if (peeked_.size() - peeked_taken_ < wanted) {
    peeked_.erase(peeked_.begin(),
                  peeked_.begin() + static_cast<ptrdiff_t>(std::exchange(peeked_taken_, 0)));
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
  Bytes taken;
  if (HasInPlace(size)) {
    taken = Clipped(memory_, 0, size);
    memory_ = memory_.subspan(taken.size());
  } else {
    taken = Clipped(peeked_, peeked_taken_, size);
    std::ranges::copy(taken, buffer);
    peeked_taken_ += taken.size();
    taken = {buffer, taken.size() + Fill(buffer + taken.size(), size - taken.size())};
  }
  position_ += taken.size();
  return taken;
}

}  // namespace foothill::archive
