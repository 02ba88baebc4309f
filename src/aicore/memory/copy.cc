// DataCopy, DataCopyPad, fills of GM, and atomics.
#include <array>
#include <cstring>

#include "aicore/core.h"
#include "aicore/vector/float_lanes.h"
#include "aicore/vector/lanes.h"
#include "base/bytes.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;
using aicore::kBlockBytes;
using aicore::Past;
using aicore::RequireWithin;
using Layout = Transfer::Rows;

void Spread(uint8_t* to, Element element, uint64_t value, int64_t count) {
  aicore::Compute(Op::kCopy, element, to,
                  {reinterpret_cast<const uint8_t*>(&value), element, /*is_scalar=*/true}, {},
                  count);
}

struct Geometry {
  int64_t rows;
  int64_t row_bytes;
  int64_t to_pitch = 0;
  int64_t from_pitch = 0;
  int64_t before = 0;  // bytes of padding in the UB
  int64_t after = 0;
};

Geometry GeometryOf(const Transfer& transfer, int64_t row_bytes) {
  const int64_t element_bytes = transfer.to.local.element.bytes;
  const int64_t before = transfer.left_padding * element_bytes;
  const int64_t after = transfer.right_padding * element_bytes;
  RequireWithin("the bytes of left padding", before, 0, kBlockBytes);
  RequireWithin("the bytes of right padding", after, 0, kBlockBytes);
  if (transfer.layout == Layout::kCompact) {
    return {transfer.rows, row_bytes, row_bytes + (transfer.to.is_global ? transfer.to_gap : 0),
            row_bytes + (transfer.from.is_global ? transfer.from_gap : 0)};
  }
  const int64_t in_ub = RoundUp(before + row_bytes + after, kBlockBytes);
  const Geometry geometry{transfer.rows,
                          row_bytes,
                          (transfer.to.is_global ? row_bytes : in_ub) + transfer.to_gap,
                          (transfer.from.is_global ? row_bytes : in_ub) + transfer.from_gap,
                          before,
                          in_ub - before - row_bytes};
  if (geometry.to_pitch != row_bytes || geometry.from_pitch != row_bytes) return geometry;
  return {.rows = 1, .row_bytes = transfer.rows * row_bytes};
}

// With no padding asked for, a row's first element fills its last data block. Kernels rely on that
// to take a data block's maximum, or to sort whole data blocks.
void PadRow(uint8_t* row, const Transfer& transfer, const Geometry& geometry) {
  const Element element = transfer.to.local.element;
  uint8_t* end = row + geometry.before + geometry.row_bytes;
  std::memset(row, aicore::kUnwritten, static_cast<size_t>(geometry.before));
  std::memset(end, aicore::kUnwritten, static_cast<size_t>(geometry.after));
  if (transfer.left_padding == 0 && transfer.right_padding == 0) {
    for (int64_t at = geometry.row_bytes; at < geometry.row_bytes + geometry.after; ++at)
      row[at] = row[at % element.bytes];
  } else if (transfer.padding_has_value && element.bytes <= 8) {
    Spread(row, element, transfer.padding_value, geometry.before / element.bytes);
    Spread(end, element, transfer.padding_value, geometry.after / element.bytes);
  }
}

void CopyIn(Core& core, const Transfer& transfer, const Geometry& geometry) {
  const Local& to = transfer.to.local;
  const int64_t bytes = geometry.before + geometry.row_bytes + geometry.after;
  for (int64_t row = 0; row < geometry.rows; ++row) {
    const void* address = Past(transfer.from.global, row * geometry.from_pitch);
    core.NoteGmRead(address);
    uint8_t* into = core.local().Touch(to, row * geometry.to_pitch, bytes, Access::kWrite);
    const uint8_t* from = core.gm().Read(address, geometry.row_bytes);
    std::memcpy(into + geometry.before, from, static_cast<size_t>(geometry.row_bytes));
    aicore::next_in_gm = {{from + geometry.row_bytes, aicore::next_in_gm.streams[1]}, 0};
    if (bytes > geometry.row_bytes) PadRow(into, transfer, geometry);
    const int64_t first = to.address + row * geometry.to_pitch;
    core.events().Announce(aicore::Folded{{first, first + bytes}, {}});
  }
}

void CopyOut(Core& core, const Transfer& transfer, const Geometry& geometry) {
  for (int64_t row = 0; row < geometry.rows; ++row) {
    const uint8_t* from = core.local().Touch(transfer.from.local, row * geometry.from_pitch,
                                             geometry.row_bytes, Access::kRead);
    const void* to = Past(transfer.to.global, row * geometry.to_pitch);
    const int64_t first = transfer.from.local.address + row * geometry.from_pitch;
    if (!core.gm().IsStaging(to) && !aicore::IsLibrarys(first))
      core.events().Announce(aicore::SentToGm{{first, first + geometry.row_bytes}});
    core.SendToGm(to, from, geometry.row_bytes);
    aicore::next_in_gm.streams[1] = static_cast<const uint8_t*>(Past(to, geometry.row_bytes));
  }
}

void CopyWithin(Core& core, const Transfer& transfer, const Geometry& geometry) {
  for (int64_t row = 0; row < geometry.rows; ++row) {
    const uint8_t* from = core.local().Touch(transfer.from.local, row * geometry.from_pitch,
                                             geometry.row_bytes, Access::kRead);
    uint8_t* to = core.local().Touch(transfer.to.local, row * geometry.to_pitch, geometry.row_bytes,
                                     Access::kWrite);
    std::memmove(to, from, static_cast<size_t>(geometry.row_bytes));
    const aicore::Track source{transfer.from.local.address + row * geometry.from_pitch};
    core.events().Announce(aicore::Flowed{
        {transfer.to.local.address + row * geometry.to_pitch}, {&source, 1}, geometry.row_bytes});
  }
}

}  // namespace

void Copy(const Call& call, const Transfer& transfer) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    RequireWithin("the count", transfer.length, 0, aicore::kMostElements);
    const int64_t asked = transfer.length * transfer.unit_bytes;
    const int64_t dropped = transfer.layout == Layout::kWholeBlocks ? asked % kBlockBytes : 0;
    if (transfer.rows == 0 || asked == 0) return;
    core.TakeRoute(transfer.from, transfer.to);
    if (!transfer.to.is_global) core.local().UseAnywhere(transfer.to.local, Access::kWrite);
    if (!transfer.from.is_global) core.local().UseAnywhere(transfer.from.local, Access::kRead);
    core.events().Announce(aicore::Transferred{transfer});
    core.events().Announce(aicore::Copied{transfer.rows, asked - dropped, dropped});
    if (asked == dropped) return;
    const auto copy = transfer.from.is_global ? CopyIn
                      : transfer.to.is_global ? CopyOut
                                              : CopyWithin;
    copy(core, transfer, GeometryOf(transfer, asked - dropped));
  });
}

void InitGlobalMemory(const Call& call, const Endpoint& to, int64_t count, uint64_t value) {
  Core::Execute(call, Pipe::kMte3, [&](Core& core) {
    core.Require(aicore::Units::kVector);
    RequireWithin("the count", count, 0, aicore::kMostElements);
    const Element element = to.local.element;
    aicore::RequireLane(element);
    std::array<uint8_t, 16384> chunk;
    const int64_t most = std::min(count, std::ssize(chunk) / element.bytes);
    Spread(chunk.data(), element, value, most);
    core.NoteGmWrite();
    core.events().Announce(
        aicore::Copied{.rows = 1, .row_bytes = count * element.bytes, .dropped_bytes = 0});
    for (int64_t done = 0; done < count; done += most) {
      core.gm().WriteExclusively(Past(to.global, done * element.bytes), chunk.data(),
                                 std::min(most, count - done) * element.bytes);
    }
  });
}

void SetAtomic(const Call& call, Atomic mode, Element element) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    aicore::RequireType(aicore::CanCompute(aicore::OpOf(mode), element, element), element);
    if (mode != Atomic::kNone) core.events().Announce(aicore::AtomicSet{element});
    core.state().atomic = mode;
    core.state().atomic_element = element;
  });
}

}  // namespace foothill::isa
