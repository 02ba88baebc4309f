// Gathers, broadcasts and padding.
#include "aicore/walk.h"
#include "base/bytes.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;
using aicore::kBlockBytes;
using aicore::RequireWithin;

// Moves elements from one tensor to another, which may overlap: nothing is written until Commit.
// Offsets are in bytes.
class Mover {
 public:
  Mover(Core& core, const Local& dst, const Local& src)
      : core_(core), dst_(dst), src_(src), bytes_(dst.element.bytes) {
    if (bytes_ > 8 || kBlockBytes % bytes_ != 0)
      aicore::Stop(Kind::kUnsupportedType, "cannot work on {}", aicore::NameOf(dst.element));
    core.ub().Use(dst, Access::kWrite);
    core.ub().Use(src, Access::kRead);
  }

  void Move(int64_t to, int64_t from, int64_t count) {
    if (count == 0) return;
    const uint8_t* values = core_.ub().Touch(src_, from, count * bytes_, Access::kRead);
    std::memcpy(Hold(to, count), values, static_cast<size_t>(count * bytes_));
    const aicore::Track source{src_.address + from};
    core_.events().Announce(aicore::Flowed{{dst_.address + to}, {&source, 1}, count * bytes_});
  }

  void Repeat(int64_t to, int64_t from, int64_t copies) {
    const ByteRange source{src_.address + from, src_.address + from + bytes_};
    Spread(to, core_.ub().Touch(src_, from, bytes_, Access::kRead), copies, {&source, 1});
  }

  void Fill(int64_t to, const uint64_t& value, int64_t copies) {
    Spread(to, reinterpret_cast<const uint8_t*>(&value), copies, {});
  }

  void Commit() {
    const uint8_t* from = held_.data();
    for (const std::span<uint8_t> place : places_) {
      std::memcpy(place.data(), from, place.size());
      from += place.size();
    }
    const int64_t lanes = std::ssize(held_) / bytes_;
    core_.events().Announce(aicore::Computed{aicore::Computed::Work::kMove, dst_.element, lanes,
                                             RoundUp(lanes, aicore::kRepeatBytes / bytes_)});
  }

 private:
  uint8_t* Hold(int64_t to, int64_t count) {
    const auto size = static_cast<size_t>(count * bytes_);
    places_.emplace_back(core_.ub().Touch(dst_, to, count * bytes_, Access::kWrite), size);
    held_.resize(held_.size() + size);
    return &held_[held_.size() - size];
  }

  void Spread(int64_t to, const uint8_t* value, int64_t copies,
              std::span<const ByteRange> sources) {
    if (copies == 0) return;
    aicore::Compute(Op::kCopy, dst_.element, Hold(to, copies), {value, dst_.element, true}, {},
                    copies);
    core_.events().Announce(
        aicore::Folded{{dst_.address + to, dst_.address + to + copies * bytes_}, sources});
  }

  Core& core_;
  const Local dst_;
  const Local src_;
  const int64_t bytes_;
  std::vector<uint8_t> held_;
  std::vector<std::span<uint8_t>> places_;
};

// One repeat's bits, which a built-in pattern has as one byte over and over.
std::vector<uint8_t> PatternOf(Core& core, const Operand& pattern, int64_t repeat, int64_t lanes) {
  const int64_t bytes = DivideUp<int64_t>(lanes, 8);
  if (pattern.kind == Operand::Kind::kScalar) {
    constexpr uint8_t kBuiltIn[] = {0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
    RequireWithin("the pattern", static_cast<int64_t>(pattern.scalar), 1, std::ssize(kBuiltIn));
    return std::vector<uint8_t>(static_cast<size_t>(bytes), kBuiltIn[pattern.scalar - 1]);
  }
  core.ub().Use(pattern.local, Access::kRead);
  const uint8_t* bits = core.ub().Touch(pattern.local, repeat * pattern.repeat_stride * kBlockBytes,
                                        bytes, Access::kRead);
  return {bits, bits + bytes};
}

}  // namespace

void Gather(const Call& call, const Operand& dst, const Local& src, const Local& offsets,
            int64_t base, const Lanes& lanes) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const aicore::Walk walk(core, lanes, {&dst});
    if (walk.empty()) return;
    const int64_t bytes = src.element.bytes;
    Mover mover(core, dst.local, src);
    core.ub().Use(offsets, Access::kRead);
    walk.ForEachRun(false, [&](const aicore::Run& run) {
      const uint8_t* table = core.ub().Touch(offsets, 4 * run.index, 4 * run.count, Access::kRead);
      for (int64_t i = 0; i < run.count; ++i) {
        const int64_t from = base + LoadAs<uint32_t>(table + 4 * i);
        if (from % bytes != 0)
          aicore::Stop(Kind::kBadArgument,
                       "has {} as offset {}; offsets are in bytes, so they must be multiples of {}",
                       from, run.index + i, bytes);
        mover.Move(walk.Offset(dst, run) + i * bytes, from, 1);
      }
    });
    mover.Commit();
  });
}

uint64_t Pack(const Call& call, const Local& dst, const Operand& src, const Packing& packing) {
  return Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const int64_t bytes = dst.element.bytes;
    const int64_t lanes = packing.counted ? packing.count : aicore::kRepeatBytes / bytes;
    RequireWithin("the count", lanes, 0, core.ub().capacity());
    if (lanes == 0 || packing.repeats == 0) return uint64_t{0};
    Mover mover(core, dst, src.local);
    int64_t kept = 0;
    for (int64_t repeat = 0; repeat < packing.repeats; ++repeat) {
      const std::vector<uint8_t> bits = PatternOf(core, packing.pattern, repeat, lanes);
      for (int64_t lane = 0; lane < lanes; ++lane) {
        if ((bits[lane / 8] >> lane % 8 & 1) == 0) continue;
        const int64_t block =
            repeat * src.repeat_stride + lane * bytes / kBlockBytes * src.block_stride;
        mover.Move(kept++ * bytes, block * kBlockBytes + lane * bytes % kBlockBytes, 1);
      }
    }
    mover.Commit();
    return static_cast<uint64_t>(kept);
  });
}

void SpreadToBlocks(const Call& call, const Operand& dst, const Local& src, int64_t repeats) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    RequireWithin("the number of repeats", repeats, 0, aicore::kMostRepeats);
    if (repeats == 0) return;
    const int64_t bytes = src.element.bytes;
    Mover mover(core, dst.local, src);
    for (int64_t i = 0; i < 8 * repeats; ++i) {
      mover.Repeat((i / 8 * dst.repeat_stride + i % 8 * dst.block_stride) * kBlockBytes, i * bytes,
                   kBlockBytes / bytes);
    }
    mover.Commit();
  });
}

void Reshape(const Call& call, const Local& dst, const Local& src, const Rows& rows) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    RequireWithin("a row's length", rows.kept, 0, core.ub().capacity());
    const int64_t bytes = dst.element.bytes;
    const int64_t middle = rows.kept * rows.copies;
    const int64_t width = rows.before + middle + rows.after;
    if (width == 0 || rows.count == 0) return;
    Mover mover(core, dst, src);
    for (int64_t row = 0; row < rows.count; ++row) {
      const int64_t to = (row * width + rows.before) * bytes;
      const int64_t from = row * rows.source_pitch * bytes;
      mover.Fill(row * width * bytes, rows.fill, rows.before);
      if (rows.copies == 1) mover.Move(to, from, rows.kept);
      for (int64_t i = 0; rows.copies != 1 && i < rows.kept; ++i)
        mover.Repeat(to + i * rows.copies * bytes, from + i * bytes, rows.copies);
      mover.Fill(to + middle * bytes, rows.fill, rows.after);
    }
    mover.Commit();
  });
}

}  // namespace foothill::isa
