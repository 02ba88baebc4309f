// The one addressing routine, for the count form and for the mask, repeat and stride form.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <initializer_list>
#include <span>

#include "aicore/core.h"
#include "aicore/vector/lanes.h"

namespace foothill::aicore {

inline constexpr int64_t kMostRepeats = 255;

// Active lanes that are consecutive in every operand.
struct Run {
  int64_t repeat = 0;
  int64_t lane = 0;
  int64_t index = 0;  // among the lanes of all the repeats
  int64_t count = 0;
};

class Walk {
 public:
  // Like the hardware, this leaves the core's mask as the instruction set it.
  Walk(Core& core, const isa::Lanes& lanes, std::initializer_list<const isa::Operand*> operands);

  int64_t lanes_per_repeat() const { return lanes_per_repeat_; }
  int64_t repeats() const { return repeats_; }
  int64_t end() const { return end_; }  // one past the last active lane's index
  bool empty() const { return end_ == 0; }
  bool is_dense() const { return dense_; }  // Its lanes are consecutive in every operand.

  // The byte at which a run starts in an operand.
  int64_t Offset(const isa::Operand& operand, const Run& run) const {
    const int64_t bytes = operand.local.element.bytes;
    if (dense_) return run.index * bytes;
    const int64_t within = run.lane * bytes;
    return (run.repeat * operand.repeat_stride + within / kBlockBytes * operand.block_stride) *
               kBlockBytes +
           within % kBlockBytes;
  }

  // Returns whether writing one operand could change what is still to be read from the other.
  bool Interferes(const isa::Operand& dst, const isa::Operand& src) const;

  // The runs come in order. Unless `by_repeat` is set, a run may span repeats.
  template <class Body>
  void ForEachRun(bool by_repeat, const Body& body) const {
    if (dense_ && !by_repeat) return empty() ? void() : body(Run{.count = end_});
    for (int64_t repeat = 0; repeat < repeats_; ++repeat) {
      const int64_t base = repeat * lanes_per_repeat_;
      for (const Stretch& stretch : std::span(stretches_.data(), stretch_count_)) {
        const int64_t stop = std::min<int64_t>(stretch.end, end_ - base);
        for (int64_t lane = stretch.begin; lane < stop;) {
          const int64_t next = std::min(stop, (lane / split_ + 1) * split_);
          body(Run{repeat, lane, base + lane, next - lane});
          lane = next;
        }
      }
    }
  }

  // Returns a run of a source, checked and announced, or the scalar that stands in its place.
  Input Read(const isa::Operand& source, const Run& run) const;
  Track TrackOf(const isa::Operand& operand, const Run& run) const;

  void Announce(Computed::Work work, isa::Element element) const;

 private:
  struct Stretch {
    int16_t begin;
    int16_t end;
  };

  void TakeMask(const isa::Lanes& mask);
  ByteRange Reach(const isa::Operand& operand) const;

  Core& core_;
  int64_t lanes_per_repeat_ = kRepeatBytes;
  int64_t split_ = kRepeatBytes;  // no run crosses a multiple of this many lanes
  int64_t repeats_ = 0;
  int64_t end_ = 0;
  int64_t active_ = 0;
  bool dense_ = true;
  std::array<Stretch, 64> stretches_;  // the active lanes of each repeat
  size_t stretch_count_ = 0;
};

// Calls body(run, out, a, b) to fill every run of dst. As on the hardware, a repeat reads all its
// sources before it writes.
template <class Body>
void MapLanes(Core& core, const Walk& walk, const isa::Operand& dst, const isa::Operand& a,
              const isa::Operand& b, const Body& body) {
  if (walk.empty()) return;
  core.events().Announce(Mapped{walk, dst, a, b});
  core.local().Use(dst.local, Access::kWrite);
  for (const isa::Operand* source : {&a, &b}) {
    if (source->kind == isa::Operand::Kind::kTensor) core.local().Use(source->local, Access::kRead);
  }
  const int64_t bytes = dst.local.element.bytes;
  const bool staged = walk.Interferes(dst, a) || walk.Interferes(dst, b);
  std::array<uint8_t, kRepeatBytes> stage;
  std::vector<std::pair<uint8_t*, Run>> held;
  const auto flush = [&] {
    for (const auto& [to, run] : held) std::memcpy(to, &stage[run.lane * bytes], run.count * bytes);
    held.clear();
  };
  walk.ForEachRun(staged, [&](const Run& run) {
    if (!held.empty() && held[0].second.repeat != run.repeat) flush();
    const Input first = walk.Read(a, run);
    const Input second = walk.Read(b, run);
    uint8_t* out =
        core.local().Touch(dst.local, walk.Offset(dst, run), run.count * bytes, Access::kWrite);
    if (staged) {
      held.emplace_back(out, run);
      out = static_cast<uint8_t*>(std::memcpy(&stage[run.lane * bytes], out, run.count * bytes));
    }
    body(run, out, first, second);
  });
  flush();
}

// Announces that a run of dst now depends on the same run of those sources that are tensors: lane
// by lane, or bit by bit.
void AnnounceFlow(Core& core, const Walk& walk, const Run& run, const isa::Operand& dst,
                  std::initializer_list<const isa::Operand*> sources, bool bitwise = false);

}  // namespace foothill::aicore
