// LoadData and its transposing forms.
#include <cstring>

#include "aicore/core.h"
#include "aicore/cube/fractals.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;
using aicore::kFractalBytes;
using aicore::Square;
using Turn = FractalLoad::Turn;

// The fractals of a square lie below one another, except that those of 32 bits lie side by side.
template <class Lane>
void TurnSquare(uint8_t* to, int64_t to_step, const uint8_t* from, int64_t from_step) {
  constexpr int64_t kWidth = aicore::kBlockBytes / sizeof(Lane);
  constexpr int64_t kSide = std::max<int64_t>(kWidth, 16);
  constexpr int64_t kParts = kSide * kSide / (16 * kWidth);
  constexpr auto kIndexOf = [](int64_t row, int64_t column) {
    return kWidth < kSide ? (column / kWidth * 16 + row) * kWidth + column % kWidth
                          : row * kWidth + column;
  };
  Lane in[kSide * kSide];
  Lane out[kSide * kSide];
  for (int64_t part = 0; part < kParts; ++part)
    std::memcpy(in + part * 16 * kWidth, from + part * from_step, kFractalBytes);
  for (int64_t row = 0; row < kSide; ++row) {
#pragma GCC unroll 32
    for (int64_t column = 0; column < kSide; ++column)
      out[kIndexOf(row, column)] = in[kIndexOf(column, row)];
  }
  for (int64_t part = 0; part < kParts; ++part)
    std::memcpy(to + part * to_step, out + part * 16 * kWidth, kFractalBytes);
}

void TurnNibbles(uint8_t* to, int64_t to_step, const uint8_t* from, int64_t from_step) {
  const auto nibble = [&](int64_t row, int64_t column) {
    return from[row / 16 * from_step + row % 16 * 32 + column / 2] >> column % 2 * 4 & 15;
  };
  for (int64_t row = 0; row < 64; ++row) {
    for (int64_t column = 0; column < 64; column += 2) {
      to[row / 16 * to_step + row % 16 * 32 + column / 2] =
          static_cast<uint8_t>(nibble(column, row) | nibble(column + 1, row) << 4);
    }
  }
}

// Returns the addresses of the fractals, in runs. A fractal that comes twice sets `repeats`.
std::vector<ByteRange> RunsOf(std::span<const Square> squares, int64_t Square::*side, int64_t parts,
                              int64_t part_bytes, bool& repeats) {
  std::vector<int64_t> addresses;
  addresses.reserve(squares.size() * parts);
  for (const Square& square : squares) {
    for (int64_t part = 0; part < parts; ++part)
      addresses.push_back(square.*side + part * part_bytes);
  }
  std::ranges::sort(addresses);
  std::vector<ByteRange> runs;
  for (const int64_t address : addresses) {
    if (runs.empty() || runs.back().end < address) runs.push_back({address, address});
    repeats = repeats || runs.back().end > address;
    runs.back().end = address + kFractalBytes;
  }
  return runs;
}

std::vector<Square> SquaresOf(const FractalLoad& load) {
  std::vector<Square> squares;
  for (int64_t i = 0; i < load.outer.count; ++i) {
    for (int64_t j = 0; j < load.inner.count; ++j) {
      const int64_t to = load.outer.to_first + i * load.outer.to_stride + j * load.inner.to_stride;
      const int64_t from =
          load.outer.from_first + i * load.outer.from_stride + j * load.inner.from_stride;
      squares.push_back(
          {load.to.address + to * kFractalBytes,
           (load.from.is_global ? 0 : load.from.local.address) + from * kFractalBytes});
    }
  }
  return squares;
}

// Returns the host address of the tensor's start, from which all the runs can be reached.
uint8_t* TouchRuns(Core& core, const Local& tensor, std::span<const ByteRange> runs,
                   Access access) {
  for (const ByteRange run : runs)
    core.local().Touch(tensor, run.begin - tensor.address, run.end - run.begin, access);
  return core.local().Check(tensor, 0, 0, access);
}

// A type that cannot be turned goes as 16-bit elements, as it does on a device.
int64_t BitsToTurn(Core& core, const FractalLoad& load) {
  const int64_t bits = aicore::BitsIn(load.to.element);
  aicore::RequireType(bits <= 32 && 32 % bits == 0, load.to.element);
  if (load.turn != Turn::kNone && load.from.is_global)
    aicore::Stop(Kind::kPosition, "can transpose only from L1");
  if (load.turn != Turn::kFractal || bits == 16) return bits;
  core.Report(Severity::kError,
              {Kind::kFractal,
               fmt::format("has ifTranspose set for {}; that works only for 16-bit types",
                           aicore::NameOf(load.to.element)),
               {},
               "use LoadDataWithTranspose"});
  return 16;
}

void LoadFractals(Core& core, const FractalLoad& load) {
  const int64_t bits = BitsToTurn(core, load);
  const bool is_turned = load.turn != Turn::kNone;
  const int64_t parts = !is_turned || bits == 16 ? 1 : bits == 4 ? 4 : 2;
  const int64_t to_step = load.to_part_step * kFractalBytes;
  const int64_t from_step = load.from_part_step * kFractalBytes;
  const std::vector<Square> squares = SquaresOf(load);
  bool repeats = false;
  const std::vector<ByteRange> written = RunsOf(squares, &Square::to, parts, to_step, repeats);
  if (repeats && !aicore::IsLibrarys(load.to.address)) {
    core.Report(Severity::kWarning, {Kind::kFractal,
                                     "puts two fractals in the same place",
                                     {},
                                     "dstGap counts from one square's first fractal to the next "
                                     "one's, and dstFracGap within a square"});
  }
  std::vector<ByteRange> read;
  if (!load.from.is_global) read = RunsOf(squares, &Square::from, parts, from_step, repeats);
  const uint8_t* source =
      load.from.is_global ? nullptr : TouchRuns(core, load.from.local, read, Access::kRead);
  uint8_t* target = TouchRuns(core, load.to, written, Access::kWrite);
  const auto turn = bits == 4    ? TurnNibbles
                    : bits == 8  ? TurnSquare<uint8_t>
                    : bits == 16 ? TurnSquare<uint16_t>
                                 : TurnSquare<uint32_t>;
  for (const Square& square : squares) {
    uint8_t* to = target + (square.to - load.to.address);
    const uint8_t* from =
        load.from.is_global
            ? core.gm().Read(aicore::Past(load.from.global, square.from), kFractalBytes)
            : source + (square.from - load.from.local.address);
    is_turned ? turn(to, to_step, from, from_step) : void(std::memcpy(to, from, kFractalBytes));
  }
  core.events().Announce(aicore::Copied{1, std::ssize(squares) * parts * kFractalBytes, 0});
  core.events().Announce(
      aicore::FractalsLoaded{squares, written, read, parts, to_step, from_step, bits, is_turned});
}

}  // namespace

void LoadData(const Call& call, const FractalLoad& load) {
  Core::Execute(call, Pipe::kMte1, [&](Core& core) {
    for (const Axis& axis : {load.outer, load.inner})
      aicore::RequireWithin("the number of repeats", axis.count, 0, 4096);
    if (load.outer.count * load.inner.count == 0) return;
    core.Require(aicore::Units::kCube);
    if (!load.from.is_global) core.local().RequireIn(Space::kL1, load.from.local, "its source");
    const Space space = core.local().SpaceOf(load.to);
    if (space != Space::kL0a && space != Space::kL0b &&
        (space != Space::kL1 || !load.from.is_global)) {
      aicore::Stop(Kind::kPosition, "has its destination in {}; it must be in L0A or L0B",
                   aicore::WithArticle(space));
    }
    core.TakeRoute(load.from, {load.to});
    core.local().UseAnywhere(load.to, Access::kWrite);
    if (!load.from.is_global) core.local().UseAnywhere(load.from.local, Access::kRead);
    LoadFractals(core, load);
  });
}

}  // namespace foothill::isa
