#include "archive/planner.h"

#include <map>

#include "archive/formats/dtypes.h"

namespace foothill::archive {
namespace {

// A gap this short, such as a zip entry's header, passes for more of the floats before it.
constexpr uint64_t kMostAbsorbedBytes = 512;

}  // namespace

void Planner::Append(uint64_t begin, uint64_t end, Coding coding) {
  if (begin >= end) return;
  if (!ahead_.empty()) {
    Stretch& last = ahead_.back();
    const uint64_t last_bytes = last.end - std::max(last.first_element, position_);
    const bool is_alike = last.coding == coding && LeadOf(last, begin) == 0;
    // Two large tensors stay apart, so that each gets tables of its own.
    const bool joins = IsFloats(coding)
                           ? is_alike && std::min(last_bytes, end - begin) < kLeastChunkBytes
                           : is_alike || (end - begin <= kMostAbsorbedBytes && absorbs_);
    if (joins) {
      absorbs_ = IsFloats(coding);
      last.end = end;
      return;
    }
  }
  absorbs_ = IsFloats(coding);
  ahead_.push_back({end, coding, begin});
}

// The scanner looks at what follows its last tensor, so it is asked only when that is near.
void Planner::LookAhead() {
  while (KnownEnd() < position_ + kUsualChunkBytes + 2 * kLeastChunkBytes) {
    const std::optional<Tensor> tensor = scanner_.Next(window_);
    if (!tensor) return Append(KnownEnd(), UINT64_MAX, Coding::kZstd);
    const uint64_t end = tensor->offset + tensor->bytes;
    const FileDtype* dtype = FindDtype(&FileDtype::name, tensor->dtype);
    if (!tensor->dtype.empty()) claimed_end_ = std::max(claimed_end_, end);
    const bool overlaps = tensor->offset < KnownEnd();
    Append(KnownEnd(), tensor->offset, Coding::kZstd);
    Append(KnownEnd(), end, dtype == nullptr || overlaps ? Coding::kZstd : dtype->coding);
  }
}

// The short stretches that come next, and as much of a long one as it takes.
ChunkPlan Planner::Mix() const {
  std::map<std::pair<Coding, size_t>, uint64_t> shares;
  uint64_t end = position_;
  for (const Stretch& stretch : ahead_) {
    const uint64_t begin = end;
    const bool is_long = stretch.end - begin >= kLeastChunkBytes;
    if (begin - position_ >= (is_long ? kLeastChunkBytes : kUsualChunkBytes)) break;
    end = is_long ? position_ + kLeastChunkBytes + LeadOf(stretch, position_ + kLeastChunkBytes)
                  : stretch.end;
    if (IsFloats(stretch.coding))
      shares[{stretch.coding, LeadOf(stretch, position_)}] += end - begin;
    if (is_long) break;
  }
  if (shares.empty()) return {end - position_};
  const auto [coding, lead] =
      std::ranges::max_element(shares, {}, [](const auto& share) { return share.second; })->first;
  return {end - position_, coding, lead, true};
}

ChunkPlan Planner::Next() {
  LookAhead();
  const Stretch& first = ahead_.front();
  const uint64_t left = first.end - position_;
  const ChunkPlan plan =
      left < kLeastChunkBytes
          ? Mix()
          : ChunkPlan{left < kUsualChunkBytes + kLeastChunkBytes ? left : kUsualChunkBytes,
                      first.coding, LeadOf(first, position_)};
  position_ += plan.bytes;
  while (!ahead_.empty() && ahead_.front().end <= position_) ahead_.pop_front();
  return plan;
}

}  // namespace foothill::archive
