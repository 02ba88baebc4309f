// Gathers, scatters, transposes, broadcasts and padding.
#include "aicore/memory/mover.h"
#include "aicore/vector/walk.h"
#include "base/bytes.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;
using aicore::kBlockBytes;
using aicore::Mover;
using aicore::RequireWithin;

// Returns the byte at which an operand's data block of that number starts. A repeat has 8 data
// blocks.
int64_t BlockOffset(const Operand& operand, int64_t block) {
  return (block / 8 * operand.repeat_stride + block % 8 * operand.block_stride) * kBlockBytes;
}

// Returns one repeat's bits. A built-in pattern repeats one byte.
std::vector<uint8_t> PatternOf(Core& core, const Operand& pattern, int64_t repeat, int64_t lanes) {
  const int64_t bytes = DivideUp<int64_t>(lanes, 8);
  if (pattern.kind == Operand::Kind::kScalar) {
    constexpr uint8_t kBuiltIn[] = {0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
    RequireWithin("the pattern", static_cast<int64_t>(pattern.scalar), 1, std::ssize(kBuiltIn));
    return std::vector<uint8_t>(static_cast<size_t>(bytes), kBuiltIn[pattern.scalar - 1]);
  }
  core.local().Use(pattern.local, Access::kRead);
  const uint8_t* bits = core.local().Touch(
      pattern.local, repeat * pattern.repeat_stride * kBlockBytes, bytes, Access::kRead);
  return {bits, bits + bytes};
}

// One entry of a table of offsets, from `base`.
int64_t OffsetAt(const uint8_t* table, int64_t index, int64_t base, int64_t unit) {
  const int64_t offset = base + LoadAs<uint32_t>(table + 4 * index);
  if (offset % unit == 0) return offset;
  aicore::Stop(Kind::kBadArgument,
               "has {} as offset {}; offsets are in bytes, so they must be multiples of {}", offset,
               index, unit);
}

// Calls body(byte in the strided operand, byte that the table gives, that entry) for each lane.
template <class Body>
void ForEachOffset(Core& core, const aicore::Walk& walk, const Operand& strided,
                   const Local& offsets, int64_t base, const Body& body) {
  const int64_t bytes = strided.local.element.bytes;
  core.local().Use(offsets, Access::kRead);
  walk.ForEachRun(/*by_repeat=*/false, [&](const aicore::Run& run) {
    const uint8_t* table =
        core.local().Touch(offsets, 4 * run.index, 4 * run.count, Access::kRead) - 4 * run.index;
    for (int64_t i = 0; i < run.count; ++i) {
      body(walk.Offset(strided, run) + i * bytes, OffsetAt(table, run.index + i, base, bytes),
           aicore::Track{offsets.address + 4 * (run.index + i), /*lane_bits=*/32});
    }
  });
}

}  // namespace

void Gather(const Call& call, const Operand& dst, const Local& src, const Local& offsets,
            int64_t base, const Lanes& lanes) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const aicore::Walk walk(core, lanes, {&dst});
    if (walk.empty()) return;
    Mover mover(core, dst.local, src);
    ForEachOffset(core, walk, dst, offsets, base,
                  [&](int64_t to, int64_t from, const aicore::Track& entry) {
                    mover.MoveChosen({dst.local, to}, {src, from}, entry);
                  });
    mover.Commit();
  });
}

void Scatter(const Call& call, const Local& dst, const Operand& src, const Local& offsets,
             int64_t base, const Lanes& lanes) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const aicore::Walk walk(core, lanes, {&src});
    if (walk.empty()) return;
    Mover mover(core, dst, src.local);
    ForEachOffset(core, walk, src, offsets, base,
                  [&](int64_t from, int64_t to, const aicore::Track& entry) {
                    mover.MoveChosen({dst, to}, {src.local, from}, entry);
                  });
    mover.Commit();
  });
}

void Gatherb(const Call& call, const Operand& dst, const Local& src, const Local& offsets,
             int64_t repeats) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    RequireWithin("the number of repeats", repeats, 0, aicore::kMostRepeats);
    if (repeats == 0) return;
    Mover mover(core, dst.local, src);
    core.local().Use(offsets, Access::kRead);
    const uint8_t* table = core.local().Touch(offsets, 0, 4 * 8 * repeats, Access::kRead);
    for (int64_t i = 0; i < 8 * repeats; ++i) {
      mover.Move({dst.local, BlockOffset(dst, i)},
                 {src, OffsetAt(table, i, /*base=*/0, kBlockBytes)}, kBlockBytes);
    }
    mover.Commit();
  });
}

void Permute(const Call& call, const Local& dst, const Local& src, Axis outer, Axis middle,
             Axis inner) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    if (outer.count == 0 || middle.count == 0 || inner.count == 0) return;
    const int64_t bytes = dst.element.bytes;
    Mover mover(core, dst, src);
    for (int64_t i = 0; i < outer.count; ++i) {
      for (int64_t j = 0; j < middle.count; ++j) {
        const int64_t to = outer.to_first + i * outer.to_stride + j * middle.to_stride;
        const int64_t from = outer.from_first + i * outer.from_stride + j * middle.from_stride;
        for (int64_t k = 0; k < inner.count; ++k) {
          mover.Move({dst, (to + k * inner.to_stride) * bytes},
                     {src, (from + k * inner.from_stride) * bytes}, bytes);
        }
      }
    }
    mover.Commit();
  });
}

void TransDataTo5HD(const Call& call, const BlockList& dst, const BlockList& src, int64_t repeats) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const Element element = dst.blocks[0].element;
    const int64_t bytes = element.bytes;
    aicore::RequireType(bytes <= 4, element);
    const int64_t rows_per_block = bytes == 4 ? 8 : 16;
    for (int64_t repeat = 0; repeat < repeats; ++repeat) {
      const auto start = [&](const BlockList& side) {
        return (repeats == 1 ? 1 : repeat) * side.repeat_stride * kBlockBytes +
               (bytes == 1 && side.high_half ? kBlockBytes / 2 : 0);
      };
      Mover mover(core, dst.blocks, src.blocks);
      for (int64_t i = 0; i < 16 * rows_per_block; ++i) {
        mover.Move({dst.blocks[i / rows_per_block], start(dst) + i % rows_per_block * bytes},
                   {src.blocks[i % 16], start(src) + i / 16 * bytes}, bytes);
      }
      mover.Commit();
    }
  });
}

uint64_t GatherMask(const Call& call, const Local& dst, const Operand& src,
                    const GatherMaskArguments& arguments) {
  return Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const int64_t bytes = dst.element.bytes;
    const int64_t lanes = arguments.counted ? arguments.count : aicore::kRepeatBytes / bytes;
    RequireWithin("the count", lanes, 0, core.local().capacity());
    if (lanes == 0 || arguments.repeats == 0) return uint64_t{0};
    Mover mover(core, dst, src.local);
    const Operand& pattern = arguments.pattern;
    int64_t kept = 0;
    for (int64_t repeat = 0; repeat < arguments.repeats; ++repeat) {
      const std::vector<uint8_t> bits = PatternOf(core, pattern, repeat, lanes);
      for (int64_t lane = 0; lane < lanes; ++lane) {
        if ((bits[lane / 8] >> lane % 8 & 1) == 0) continue;
        const int64_t block =
            repeat * src.repeat_stride + lane * bytes / kBlockBytes * src.block_stride;
        const Mover::Place to{dst, kept++ * bytes};
        const Mover::Place from{src.local, block * kBlockBytes + lane * bytes % kBlockBytes};
        pattern.kind == Operand::Kind::kScalar
            ? mover.Move(to, from, bytes)
            : mover.MoveChosen(
                  to, from,
                  {pattern.local.address + repeat * pattern.repeat_stride * kBlockBytes,
                   /*lane_bits=*/1, /*first_bit=*/lane});
      }
    }
    mover.Commit();
    return static_cast<uint64_t>(kept);
  });
}

void Brcb(const Call& call, const Operand& dst, const Local& src, int64_t repeats) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    RequireWithin("the number of repeats", repeats, 0, aicore::kMostRepeats);
    if (repeats == 0) return;
    const int64_t bytes = src.element.bytes;
    Mover mover(core, dst.local, src);
    for (int64_t i = 0; i < 8 * repeats; ++i) {
      mover.Repeat({dst.local, BlockOffset(dst, i)}, {src, i * bytes}, kBlockBytes / bytes);
    }
    mover.Commit();
  });
}

void BroadcastOrPad(const Call& call, const Local& dst, const Local& src, const Rows& rows) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    RequireWithin("a row's length", rows.kept, 0, core.local().capacity());
    const int64_t bytes = dst.element.bytes;
    const int64_t middle = rows.kept * rows.copies;
    const int64_t width = rows.before + middle + rows.after;
    if (width == 0 || rows.count == 0) return;
    Mover mover(core, dst, src);
    for (int64_t row = 0; row < rows.count; ++row) {
      const int64_t to = (row * width + rows.before) * bytes;
      const int64_t from = row * rows.source_pitch * bytes;
      mover.Fill({dst, row * width * bytes}, rows.fill, rows.before);
      if (rows.copies == 1) mover.Move({dst, to}, {src, from}, rows.kept * bytes);
      for (int64_t i = 0; rows.copies != 1 && i < rows.kept; ++i)
        mover.Repeat({dst, to + i * rows.copies * bytes}, {src, from + i * bytes}, rows.copies);
      mover.Fill({dst, to + middle * bytes}, rows.fill, rows.after);
    }
    mover.Commit();
  });
}

}  // namespace foothill::isa
