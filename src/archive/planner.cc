#include "archive/planner.h"

#include <map>

#include "archive/formats/dtypes.h"
#include "archive/formats/gguf.h"

namespace foothill::archive {
namespace {

// A gap this short, such as a zip entry's header, passes for more of the floats before it.
constexpr uint64_t kMostAbsorbedBytes = 512;

}  // namespace

size_t Planner::LeadOf(const Stretch& stretch, uint64_t from) {
  const size_t width = stretch.content.Width();
  return (stretch.first_element % width + width - from % width) % width;
}

void Planner::Append(Stretch stretch) {
  const uint64_t begin = KnownEnd();
  if (begin >= stretch.end) return;
  const bool has_elements = stretch.content.coding != Coding::kZstd;
  if (!ahead_.empty() && !stretch.first_twin && !ahead_.back().first_twin) {
    Stretch& last = ahead_.back();
    const uint64_t last_bytes =
        last.end - std::min(last.end, std::max(last.first_element, position_));
    const bool is_alike =
        last.content == stretch.content && LeadOf(last, stretch.first_element) == 0;
    // Two large tensors stay apart, so that each gets tables of its own.
    const bool joins =
        has_elements ? is_alike && (stretch.content.is_guess ||
                                    std::min(last_bytes, stretch.end - begin) < kLeastChunkBytes)
                     : is_alike || (stretch.end - begin <= kMostAbsorbedBytes && absorbs_);
    if (joins) {
      absorbs_ = has_elements;
      last.end = stretch.end;
      return;
    }
  }
  absorbs_ = has_elements;
  ahead_.push_back(stretch);
}

void Planner::AppendTensor(const Tensor& tensor) {
  const uint64_t end = tensor.offset + tensor.bytes;
  if (!tensor.dtype.empty()) claimed_end_ = std::max(claimed_end_, end);
  if (header_end_ == UINT64_MAX) header_end_ = tensor.offset;
  if (tensor.offset < KnownEnd()) return Append({end, {}, KnownEnd()});
  Append({tensor.offset, {}, KnownEnd()});
  Stretch stretch{end, {}, tensor.offset};
  if (const FileDtype* dtype = FindDtype(&FileDtype::name, tensor.dtype)) {
    const bool may_narrow = dtype->coding == Coding::kFp16 && novelties_.has_fp16_from_bf16;
    stretch.content.coding = may_narrow ? Coding::kFp16FromBf16 : dtype->coding;
  } else if (const BlockLayout* blocks = novelties_.has_blocks ? BlocksOf(tensor.dtype) : nullptr) {
    stretch.content = {Coding::kBlocks, blocks};
  }
  if (const auto twin = novelties_.twins.find(tensor.offset); twin != novelties_.twins.end())
    stretch.first_twin = twin->second;
  Append(stretch);
  if (novelties_.base == nullptr || tensor.bytes == 0) return;
  if (const BaseTensor* match = novelties_.base->Match(tensor, novelties_.file))
    matched_.push_back({tensor.offset, match});
}

void Planner::AppendSniffed() {
  const uint64_t begin = KnownEnd();
  // A stream is read faster in one piece than probe by probe.
  window_.Peek(position_, kUsualChunkBytes + 4 * kLeastChunkBytes);
  const auto [texture, end] = Sniff(window_, begin, texture_);
  const size_t width = WidthOf(texture.coding);
  Append({end,
          {texture.coding, nullptr, IsFloats(texture.coding)},
          begin + (texture.phase - begin) % width});
}

// The scanner looks at what follows its last tensor, so it is asked only when that is near.
void Planner::LookAhead() {
  while (KnownEnd() < position_ + kUsualChunkBytes + 2 * kLeastChunkBytes) {
    const std::optional<Tensor> tensor = is_scanned_ ? std::nullopt : scanner_.Next(window_);
    is_scanned_ = !tensor;
    tensor ? AppendTensor(*tensor) : AppendSniffed();
  }
}

// The short stretches that come next, and as much of a long one as it takes.
ChunkPlan Planner::Mix() const {
  std::map<std::pair<Coding, size_t>, uint64_t> shares;
  uint64_t end = position_;
  for (const Stretch& stretch : ahead_) {
    const uint64_t begin = end;
    const bool is_long = stretch.end - begin >= kLeastChunkBytes;
    if (stretch.first_twin || begin - position_ >= (is_long ? kLeastChunkBytes : kUsualChunkBytes))
      break;
    // With a base, the header's chunk takes no tensors with it, as they would gain nothing there.
    if (novelties_.base != nullptr && position_ < begin && begin == header_end_) break;
    end = is_long ? position_ + kLeastChunkBytes + LeadOf(stretch, position_ + kLeastChunkBytes)
                  : stretch.end;
    if (stretch.content.coding != Coding::kZstd)
      shares[{stretch.content.coding, LeadOf(stretch, position_)}] += end - begin;
    if (is_long) break;
  }
  if (shares.empty()) return {end - position_};
  const auto [coding, lead] =
      std::ranges::max_element(shares, {}, [](const auto& share) { return share.second; })->first;
  const Stretch& chosen =
      *std::ranges::find_if(ahead_, [&, of = std::pair(coding, lead)](const Stretch& stretch) {
        return std::pair(stretch.content.coding, LeadOf(stretch, position_)) == of;
      });
  return {end - position_, chosen.content, lead, true};
}

std::vector<BasePart> Planner::PartsOfBase(size_t bytes) {
  const auto end_of = [](const Matched& each) { return each.begin + each.tensor->tensor.bytes; };
  while (!matched_.empty() && end_of(matched_.front()) <= position_) matched_.pop_front();
  std::vector<BasePart> parts;
  for (const Matched& each : matched_) {
    const uint64_t begin = std::max(each.begin, position_);
    const uint64_t end = std::min(end_of(each), position_ + bytes);
    if (begin >= end) break;
    parts.push_back({each.tensor, begin - each.begin, static_cast<uint32_t>(begin - position_),
                     static_cast<uint32_t>(end - begin)});
  }
  return parts;
}

ChunkPlan Planner::Next() {
  LookAhead();
  const Stretch& first = ahead_.front();
  const uint64_t left = first.end - position_;
  ChunkPlan plan =
      left < kLeastChunkBytes
          ? Mix()
          : ChunkPlan{left < kUsualChunkBytes + kLeastChunkBytes ? left : kUsualChunkBytes,
                      first.content, LeadOf(first, position_)};
  if (first.first_twin) plan.first_twin = *first.first_twin + (position_ - first.first_element);
  // A file's own header stays readable without the base, so that its tensors can be listed.
  if (position_ >= header_end_) plan.parts = PartsOfBase(plan.bytes);
  position_ += plan.bytes;
  while (!ahead_.empty() && ahead_.front().end <= position_) ahead_.pop_front();
  return plan;
}

}  // namespace foothill::archive
