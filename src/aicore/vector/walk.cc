#include "aicore/vector/walk.h"

#include "base/bytes.h"

namespace foothill::aicore {
namespace {

using Form = isa::Lanes::Form;

// With strides of 0 the UB sets no bound on a count, so this constant does.
constexpr int64_t kMostStridedLanes = int64_t{1} << 24;

bool IsTensor(const isa::Operand& operand) { return operand.kind == isa::Operand::Kind::kTensor; }

}  // namespace

Walk::Walk(Core& core, const isa::Lanes& lanes, std::initializer_list<const isa::Operand*> operands)
    : core_(core) {
  for (const isa::Operand* operand : operands) {
    if (!IsTensor(*operand)) continue;
    const isa::Element element = operand->local.element;
    RequireLane(element);
    RequireWithin("a block stride", operand->block_stride, 0, UINT16_MAX);
    RequireWithin("a repeat stride", operand->repeat_stride, 0, UINT16_MAX);
    lanes_per_repeat_ = std::min(lanes_per_repeat_, kRepeatBytes / element.bytes);
    if (operand->block_stride != 1) split_ = std::min(split_, kBlockBytes / element.bytes);
  }
  for (const isa::Operand* operand : operands) {
    if (!IsTensor(*operand) || lanes.form == Form::kCount) continue;
    dense_ =
        dense_ && operand->block_stride == 1 &&
        operand->repeat_stride * kBlockBytes == lanes_per_repeat_ * operand->local.element.bytes;
  }

  BlockState& state = core.state();
  if (lanes.form == Form::kCount) {
    state.mask = {Form::kBits, ~uint64_t{0}, ~uint64_t{0}};
    state.mask_counts = false;
  } else if (lanes.form != Form::kRegister) {
    state.mask = lanes;
  }

  if (lanes.form == Form::kCount || state.mask_counts) {
    active_ = end_ = static_cast<int64_t>(lanes.form == Form::kCount ? lanes.low : state.mask.low);
    RequireWithin("the count", end_, 0, dense_ ? kMostElements : kMostStridedLanes);
    repeats_ = DivideUp(end_, lanes_per_repeat_);
    stretches_[stretch_count_++] = {0, static_cast<int16_t>(lanes_per_repeat_)};
    return;
  }
  RequireWithin("the number of repeats", lanes.repeats, 0, kMostRepeats);
  repeats_ = lanes.repeats;
  if (lanes.form == Form::kLeading) core.events().Announce(MaskGiven{lanes.low, lanes_per_repeat_});
  TakeMask(state.mask);
  for (const Stretch& stretch : std::span(stretches_.data(), stretch_count_)) {
    active_ += repeats_ * (stretch.end - stretch.begin);
    end_ = repeats_ == 0 ? 0 : (repeats_ - 1) * lanes_per_repeat_ + stretch.end;
  }
  dense_ = dense_ && active_ == end_;
}

void Walk::TakeMask(const isa::Lanes& mask) {
  const bool is_full = mask.form == Form::kBits && (mask.low & mask.high) == ~uint64_t{0};
  if (mask.form == Form::kLeading || is_full) {
    const auto leading = static_cast<int16_t>(std::min<uint64_t>(mask.low, lanes_per_repeat_));
    if (leading > 0) stretches_[stretch_count_++] = {0, leading};
    return;
  }
  const auto lanes = static_cast<int16_t>(std::min<int64_t>(lanes_per_repeat_, 128));
  for (int16_t lane = 0; lane < lanes; ++lane) {
    if (((lane < 64 ? mask.low : mask.high) >> lane % 64 & 1) == 0) continue;
    if (stretch_count_ == 0 || stretches_[stretch_count_ - 1].end != lane)
      stretches_[stretch_count_++] = {lane, lane};
    ++stretches_[stretch_count_ - 1].end;
  }
}

ByteRange Walk::Reach(const isa::Operand& operand) const {
  const int64_t last =
      dense_
          ? end_ * operand.local.element.bytes
          : ((repeats_ - 1) * operand.repeat_stride + 7 * operand.block_stride + 1) * kBlockBytes;
  return {operand.local.address, operand.local.address + last};
}

bool Walk::Interferes(const isa::Operand& dst, const isa::Operand& src) const {
  if (!IsTensor(src)) return false;
  const bool in_place =
      dst.local.address == src.local.address &&
      dst.local.element.bytes == src.local.element.bytes &&
      (dense_ || (dst.block_stride == src.block_stride && dst.repeat_stride == src.repeat_stride));
  return !in_place && Reach(dst).begin < Reach(src).end && Reach(src).begin < Reach(dst).end;
}

Input Walk::Read(const isa::Operand& source, const Run& run) const {
  const isa::Element element = source.local.element;
  if (source.kind == isa::Operand::Kind::kNone) return {};
  if (!IsTensor(source))
    return {reinterpret_cast<const uint8_t*>(&source.scalar), element, /*is_scalar=*/true};
  return {core_.local().Touch(source.local, Offset(source, run), run.count * element.bytes,
                              Access::kRead),
          element};
}

Track Walk::TrackOf(const isa::Operand& operand, const Run& run) const {
  return {operand.local.address + Offset(operand, run), int64_t{8} * operand.local.element.bytes};
}

void Walk::Announce(Computed::Work work, isa::Element element) const {
  core_.events().Announce(Computed{work, element, active_, repeats_ * lanes_per_repeat_});
}

void AnnounceFlow(Core& core, const Walk& walk, const Run& run, const isa::Operand& dst,
                  std::initializer_list<const isa::Operand*> sources, bool bitwise) {
  if (!core.events().IsHeard<Flowed>()) return;
  const int64_t parts = bitwise ? 8 * dst.local.element.bytes : 1;
  const auto track_of = [&](const isa::Operand& operand) {
    const Track whole = walk.TrackOf(operand, run);
    return Track{whole.address, whole.lane_bits / parts};
  };
  std::array<Track, 3> tracks;
  size_t count = 0;
  for (const isa::Operand* source : sources) {
    if (source != nullptr && IsTensor(*source)) tracks[count++] = track_of(*source);
  }
  core.events().Announce(Flowed{track_of(dst), {tracks.data(), count}, run.count * parts});
}

}  // namespace foothill::aicore
