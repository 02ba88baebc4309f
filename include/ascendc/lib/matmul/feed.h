// One operand's way from GM, through L1, to L0A or L0B.
#pragma once

#include "ascendc/kernel_operator.h"

namespace foothill::isa {

constexpr int64_t PartsOf(int64_t count, int64_t part) { return (count + part - 1) / part; }
constexpr int64_t WholeParts(int64_t count, int64_t part) { return PartsOf(count, part) * part; }
constexpr int64_t Lesser(int64_t a, int64_t b) { return a < b ? a : b; }
constexpr int64_t Within(int64_t value, int64_t least, int64_t most) {
  return value < least ? least : Lesser(value, most);
}

inline Endpoint InGm(const void* address, int64_t offset, Element element) {
  return {
      {/*address=*/0, /*buffer=*/0, element},
      /*is_global=*/true,
      FromBits<const void*>(reinterpret_cast<uintptr_t>(address) + static_cast<uintptr_t>(offset))};
}

// Equal parts of one buffer, which are used in turn.
struct Slots {
  Local At(int64_t index) const {
    return {first.address + index * bytes, first.buffer, first.element};
  }
  Local Next() { return At(latest = (latest + 1) % count); }

  Local first;
  int64_t bytes = 0;
  int64_t count = 1;
  int64_t latest = 0;
};

// A stretch of an operand. Its lines are A's rows or B's columns, and its depth runs along K.
struct Stretch {
  int64_t first_line;
  int64_t lines;
  int64_t first_depth;
  int64_t depth;
};

// L1 keeps several chunks, each of which is as deep as some tiles.
class Feed {
 public:
  // A kernel's own way to fill a tile in L1.
  using Filler = void (*)(const AscendC::LocalTensor<int8_t>&, const __gm__ void*, int, int, int,
                          int, uint64_t, uint64_t);

  struct Source {
    const void* address = nullptr;
    bool is_banded = false;
    bool is_turned = false;  // Its rows, as they are stored, run along the lines.
    int64_t all_lines = 0;   // These two give the pitch.
    int64_t all_depth = 0;
    Filler filler = nullptr;
    uint64_t words[2] = {};  // for the filler
  };

  Feed(bool is_a, Element element) : is_a_(is_a), element_(element) {}

  int64_t BytesOf(int64_t count) const {
    return element_.type == Type::kInt4 ? count / 2 : count * element_.bytes;
  }
  int64_t Width() const { return 512 / BytesOf(16); }           // of a fractal
  int64_t Side() const { return Width() < 16 ? 16 : Width(); }  // of a square
  Element element() const { return element_; }

  void Reserve(const Call& call, int64_t lines, int64_t depth, int64_t tiles_in_chunk,
               int64_t chunks, int64_t copies) {
    tile_lines_ = lines;
    chunk_depth_ = depth * tiles_in_chunk;
    const int64_t tile_bytes = BytesOf(WholeParts(lines, Side()) * depth);
    Make(call, Space::kL1, tile_bytes * tiles_in_chunk, Within(chunks, 1, kMostChunks), l1_);
    Make(call, is_a_ ? Space::kL0a : Space::kL0b, tile_bytes, Within(copies, 1, 2), l0_);
  }

  void Forget() {
    for (Stretch& chunk : held_) chunk.lines = 0;
  }

  // Returns the tile in L0, ready for the cube. The product is `all_depth` deep.
  Local Load(const Call& call, const Stretch& tile, int64_t all_depth) {
    const int64_t first_depth = tile.first_depth / chunk_depth_ * chunk_depth_;
    const Stretch chunk{tile.first_line, tile.lines, first_depth,
                        Lesser(chunk_depth_, all_depth - first_depth)};
    const Local from = Fetch(call, chunk);
    const Local to = l0_.Next();
    TakeOver(call, Pipe::kMte1, to);
    LoadData(call, LoadOf(to, from, chunk, tile));
    HandOver(call, Pipe::kMte1, from);
    HandOver(call, Pipe::kMte1, to);
    TakeOver(call, Pipe::kCube, to);
    return to;
  }

  Source source;

 private:
  static constexpr int64_t kMostChunks = 16;

  void Make(const Call& call, Space space, int64_t bytes, int64_t count, Slots& slots) {
    slots = {ReserveFor(call, this, space, bytes * count).local, bytes, count};
    slots.first.element = element_;
  }

  int64_t BandRows(const Stretch& chunk) const {
    return source.is_turned ? WholeParts(chunk.depth, Side()) : WholeParts(chunk.lines, 16);
  }

  Local Fetch(const Call& call, const Stretch& chunk) {
    for (int64_t i = 0; i < l1_.count; ++i) {
      const Stretch& held = held_[i];
      if (held.lines != 0 && held.first_line == chunk.first_line &&
          held.first_depth == chunk.first_depth)
        return l1_.At(i);
    }
    const Local to = l1_.Next();
    held_[l1_.latest] = chunk;
    TakeOver(call, Pipe::kMte2, to);
    source.filler != nullptr ? CallFiller(to, chunk) : CopyIn(call, to, chunk);
    HandOver(call, Pipe::kMte2, to);
    TakeOver(call, Pipe::kMte1, to);
    return to;
  }

  // The filler is told the tile's row and column in the operand as it is multiplied, and its size.
  void CallFiller(const Local& to, const Stretch& chunk) const {
    const int sizes[] = {static_cast<int>(chunk.first_line / tile_lines_),
                         static_cast<int>(chunk.first_depth / chunk_depth_),
                         static_cast<int>(chunk.lines), static_cast<int>(chunk.depth)};
    const int turn = is_a_ ? 0 : 1;
    source.filler(AscendC::LocalTensor<int8_t>(Span{to, l1_.bytes}), source.address, sizes[turn],
                  sizes[1 - turn], sizes[2 + turn], sizes[3 - turn], source.words[0],
                  source.words[1]);
  }

  void CopyIn(const Call& call, const Local& to, const Stretch& chunk) const {
    const bool turned = source.is_turned;
    const int64_t row = turned ? chunk.first_depth : chunk.first_line;
    const int64_t column = turned ? chunk.first_line : chunk.first_depth;
    const int64_t rows = turned ? chunk.depth : chunk.lines;
    const int64_t row_bytes = BytesOf(turned ? chunk.lines : chunk.depth);
    const int64_t band_bytes = 32 * BandRows(chunk);
    if (!source.is_banded) {
      const int64_t pitch = BytesOf(turned ? source.all_lines : source.all_depth);
      return CopyToBands(call, {{to},
                                InGm(source.address, row * pitch + BytesOf(column), element_),
                                /*matrices=*/1,
                                rows,
                                row_bytes,
                                0,
                                pitch,
                                0,
                                band_bytes});
    }
    if (column % Width() != 0) Refuse(call, "in NZ, a base tile must be whole fractals wide");
    const int64_t pitch = 32 * WholeParts(turned ? source.all_depth : source.all_lines, 16);
    Copy(call, {{to},
                InGm(source.address, column / Width() * pitch + 32 * row, element_),
                Transfer::Rows::kWholeBlocks,
                PartsOf(row_bytes, 32),
                rows,
                /*unit_bytes=*/32,
                band_bytes - 32 * rows,
                pitch - 32 * rows});
  }

  // L0A has its fractals along K first, and L0B along N first.
  FractalLoad LoadOf(const Local& to, const Local& from, const Stretch& chunk,
                     const Stretch& tile) const {
    const int64_t band = BandRows(chunk) / 16;
    const int64_t skipped = tile.first_depth - chunk.first_depth;
    const int64_t line_step =
        is_a_ ? WholeParts(tile.depth, source.is_turned ? Side() : Width()) / Width() : 1;
    const int64_t depth_step = is_a_ ? 1 : PartsOf(tile.lines, 16);
    if (!source.is_turned) {
      return {to,
              {from},
              {PartsOf(tile.depth, Width()), depth_step, band, 0, skipped / Width() * band},
              {PartsOf(tile.lines, 16), line_step, 1}};
    }
    const int64_t tall = Side() / 16;  // These two count the fractals along a square's sides.
    const int64_t wide = Side() / Width();
    return {to,
            {from},
            {PartsOf(tile.depth, Side()), wide * depth_step, tall, 0, skipped / 16},
            {PartsOf(tile.lines, Side()), tall * line_step, wide * band},
            FractalLoad::Turn::kSquare,
            wide > 1 ? depth_step : line_step,
            wide > 1 ? band : 1};
  }

  bool is_a_;
  Element element_;
  int64_t tile_lines_ = 16;
  int64_t chunk_depth_ = 16;
  Slots l1_;
  Slots l0_;
  Stretch held_[kMostChunks] = {};
};

}  // namespace foothill::isa
