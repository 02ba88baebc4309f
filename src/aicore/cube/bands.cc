// Copies that change the layout or the type on their way into the cube's memories, and fills.
#include <cstring>

#include "aicore/core.h"
#include "aicore/vector/lanes.h"
#include "simd/prefetch.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;
using aicore::kBlockBytes;
using aicore::RequireWithin;

constexpr int64_t kMostBandCount = int64_t{1} << 20;

// Returns where each band starts.
std::vector<uint8_t*> TouchBands(Core& core, const Banding& banding, int64_t matrix) {
  const Local& to = banding.to.local;
  const bool is_dense = banding.to_row_step == kBlockBytes;
  const int64_t run_bytes = (is_dense ? banding.rows : 1) * kBlockBytes;
  std::vector<uint8_t*> bands;
  for (int64_t band = 0; band * kBlockBytes < banding.row_bytes; ++band) {
    const int64_t first = matrix * banding.to_matrix_step + band * banding.to_band_step;
    bands.push_back(core.local().Check(
        to, first, (banding.rows - 1) * banding.to_row_step + kBlockBytes, Access::kWrite));
    for (int64_t row = 0; row < (is_dense ? 1 : banding.rows); ++row) {
      const int64_t offset = first + row * banding.to_row_step;
      core.local().Touch(to, offset, run_bytes, Access::kWrite);
      core.events().Announce(
          aicore::Folded{{to.address + offset, to.address + offset + run_bytes}, {}});
    }
    if (is_dense)
      core.events().Announce(aicore::BandWritten{to.address + first, banding.rows, matrix, band});
  }
  return bands;
}

void CopyMatrixToBands(Core& core, const Banding& banding, int64_t matrix) {
  const std::vector<uint8_t*> bands = TouchBands(core, banding, matrix);
  // Bands often lie a power of two apart, so a single row would keep evicting its own cache lines.
  constexpr int64_t kRowsTogether = 8;
  const int64_t pitch = std::ssize(bands) * kBlockBytes;
  std::vector<uint8_t> rows(static_cast<size_t>(kRowsTogether * pitch));
  for (int64_t row = 0; row < banding.rows; ++row) {
    const int64_t offset = matrix * banding.from_matrix_step + row * banding.from_row_step;
    // The processor cannot foresee rows that lie far apart.
    for (int64_t at = 0; banding.from.is_global && at < banding.row_bytes; at += kCacheLine)
      PrefetchLines<1>(static_cast<const uint8_t*>(banding.from.global),
                       offset + 4 * banding.from_row_step + at);
    const uint8_t* from =
        banding.from.is_global
            ? core.gm().Read(aicore::Past(banding.from.global, offset), banding.row_bytes)
            : core.local().Touch(banding.from.local, offset, banding.row_bytes, Access::kRead);
    std::memcpy(&rows[row % kRowsTogether * pitch], from, static_cast<size_t>(banding.row_bytes));
    if ((row + 1) % kRowsTogether != 0 && row + 1 < banding.rows) continue;
    for (size_t band = 0; band < bands.size(); ++band) {
      for (int64_t i = row / kRowsTogether * kRowsTogether; i <= row; ++i)
        std::memcpy(bands[band] + i * banding.to_row_step,
                    &rows[i % kRowsTogether * pitch + band * kBlockBytes], kBlockBytes);
    }
  }
}

}  // namespace

void CopyToBands(const Call& call, const Banding& banding) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    RequireWithin("the number of matrices", banding.matrices, 0, kMostBandCount);
    RequireWithin("the number of rows", banding.rows, 0, kMostBandCount);
    RequireWithin("the bytes in a row", banding.row_bytes, 0, kMostBandCount);
    if (banding.matrices * banding.rows * banding.row_bytes == 0) return;
    core.TakeRoute(banding.from, banding.to);
    if (core.local().SpaceOf(banding.to.local) != Space::kUb)
      core.local().RequireIn(Space::kL1, banding.to.local, "its destination");
    core.local().UseAnywhere(banding.to.local, Access::kWrite);
    if (!banding.from.is_global) core.local().Use(banding.from.local, Access::kRead);
    core.events().Announce(aicore::Copied{banding.matrices * banding.rows, banding.row_bytes, 0});
    for (int64_t matrix = 0; matrix < banding.matrices; ++matrix)
      CopyMatrixToBands(core, banding, matrix);
  });
}

void Convey(const Call& call, const Conveyance& conveyance) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) {
    const Local& to = conveyance.to;
    const Local& from = conveyance.from;
    RequireWithin("the number of rows", conveyance.rows, 0, kMostBandCount);
    RequireWithin("the count", conveyance.count, 0, aicore::kMostElements);
    if (conveyance.rows * conveyance.count == 0) return;
    core.TakeRoute({from}, {to});
    for (const Element element : {to.element, from.element})
      aicore::RequireType(aicore::IsFloat(element) || aicore::IsInteger(element), element);
    core.local().UseAnywhere(to, Access::kWrite);
    core.local().UseAnywhere(from, Access::kRead);
    core.events().Announce(
        aicore::Copied{conveyance.rows, conveyance.count * from.element.bytes, 0});
    for (int64_t row = 0; row < conveyance.rows; ++row) {
      const uint8_t* in = core.local().Touch(from, row * conveyance.from_step,
                                             conveyance.count * from.element.bytes, Access::kRead);
      uint8_t* out = core.local().Touch(to, row * conveyance.to_step,
                                        conveyance.count * to.element.bytes, Access::kWrite);
      aicore::Convert(Rounding::kNone, to.element, out, {in, from.element}, conveyance.count);
      const aicore::Track source{from.address + row * conveyance.from_step,
                                 int64_t{8} * from.element.bytes};
      core.events().Announce(
          aicore::Flowed{{to.address + row * conveyance.to_step, int64_t{8} * to.element.bytes},
                         {&source, 1},
                         conveyance.count});
    }
  });
}

void InitConstValue(const Call& call, const Local& to, int64_t rows, int64_t blocks, int64_t gap,
                    uint64_t value) {
  Core::Execute(call, Pipe::kMte2, [&](Core& core) {
    if (rows * blocks == 0) return;
    core.Require(aicore::Units::kCube);
    const Space space = core.local().SpaceOf(to);
    if (space == Space::kL0a || space == Space::kL0b) {
      core.TakePipe(Pipe::kMte1);
    } else {
      core.local().RequireIn(Space::kL1, to, "its destination");
      core.local().BufferAt(to.buffer).filled_by = Pipe::kMte2;
    }
    aicore::RequireLane(to.element);
    core.local().UseAnywhere(to, Access::kWrite);
    const int64_t unit = aicore::AlignmentOf(space);
    core.events().Announce(aicore::Copied{rows, blocks * unit, 0});
    for (int64_t row = 0; row < rows; ++row) {
      const int64_t offset = row * (blocks + gap) * unit;
      aicore::Compute(Op::kCopy, to.element,
                      core.local().Touch(to, offset, blocks * unit, Access::kWrite),
                      {reinterpret_cast<const uint8_t*>(&value), to.element, /*is_scalar=*/true},
                      {}, blocks * unit / to.element.bytes);
      core.events().Announce(
          aicore::Folded{{to.address + offset, to.address + offset + blocks * unit}, {}});
    }
  });
}

}  // namespace foothill::isa
