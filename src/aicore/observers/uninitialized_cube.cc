// How never-written bytes pass through the cube unit.
#include "aicore/observers/uninitialized.h"
#include "base/bytes.h"

namespace foothill::checks {
namespace {

constexpr int64_t kRowBits = 8 * aicore::kBlockBytes;
constexpr int64_t kFractalBits = 8 * aicore::kFractalBytes;

ByteRange BitsAt(int64_t address, int64_t bytes) { return {8 * address, 8 * (address + bytes)}; }

}  // namespace

// The fractals of a square lie below one another, except that those of 32 bits lie side by side.
void Uninitialized::Turn(const aicore::FractalsLoaded& load, const aicore::Square& square) {
  const int64_t width = kRowBits / load.element_bits;
  const int64_t side = std::max(width, aicore::kFractalRows);
  const auto bit_of = [&](int64_t address, int64_t step, int64_t row, int64_t column) {
    return 8 * (address + (row / aicore::kFractalRows + column / width) * step) +
           row % aicore::kFractalRows * kRowBits + column % width * load.element_bits;
  };
  std::vector<uint8_t> is_unwritten(static_cast<size_t>(side * side));
  std::optional<Origin> spoiled;
  for (int64_t part = 0; part < load.parts; ++part) {
    const ByteRange fractal =
        BitsAt(square.from + part * load.from_part_bytes, aicore::kFractalBytes);
    unwritten_.ForEach(fractal, [&](ByteRange bits, const Origin& origin) {
      spoiled = PassedOn(origin, bits);
      for (int64_t i = (bits.begin - fractal.begin) / load.element_bits;
           i * load.element_bits < bits.end - fractal.begin; ++i) {
        const int64_t row = i / width + (width < side ? 0 : part * aicore::kFractalRows);
        is_unwritten[(i % width + (width < side ? part * width : 0)) * side + row] = 1;
      }
    });
    unwritten_.Erase(BitsAt(square.to + part * load.to_part_bytes, aicore::kFractalBytes));
  }
  for (int64_t at = 0; spoiled && at < side * side;) {
    const int64_t first = at++;
    if (is_unwritten[first] == 0) continue;
    while (at % width != 0 && is_unwritten[at] != 0) ++at;
    const int64_t begin = bit_of(square.to, load.to_part_bytes, first / side, first % side);
    unwritten_.Assign({begin, begin + (at - first) * load.element_bits}, *spoiled);
  }
}

void Uninitialized::On(const aicore::FractalsLoaded& load) {
  if (std::ranges::all_of(load.read, [&](ByteRange run) {
        return unwritten_.FirstIn(BitsAt(run.begin, run.end - run.begin)) == nullptr;
      })) {
    for (const ByteRange run : load.written)
      unwritten_.Erase(BitsAt(run.begin, run.end - run.begin));
    return;
  }
  for (const aicore::Square& square : load.squares) {
    const aicore::Track source{square.from};
    load.is_turned ? Turn(load, square)
                   : On(aicore::Flowed{{square.to}, {&source, 1}, aicore::kFractalBytes});
  }
}

Uninitialized::Gaps Uninitialized::GapsIn(const aicore::Multiplied& event, bool is_a) const {
  const isa::Product& product = event.product;
  const ByteRange all = BitsAt(
      (is_a ? product.a : product.b).address,
      (is_a ? event.down * event.a_pitch : event.deep * event.across) * aicore::kFractalBytes);
  Gaps gaps;
  unwritten_.ForEach(all, [&](ByteRange bits, const Origin& origin) {
    gaps.lines.resize(
        static_cast<size_t>((is_a ? event.down : event.across) * aicore::kFractalRows));
    for (int64_t at = bits.begin - all.begin; at < bits.end - all.begin;
         at = (at / kRowBits + 1) * kRowBits) {
      const int64_t fractal = at / kFractalBits;
      const int64_t line =
          (is_a ? fractal / event.a_pitch : fractal % event.across) * aicore::kFractalRows +
          at % kFractalBits / kRowBits;
      const int64_t deep = is_a ? fractal % event.a_pitch : fractal / event.across;
      const bool is_summed = (deep * kRowBits + at % kRowBits) / event.element_bits < product.k;
      if (is_summed) gaps.lines[line] = PassedOn(origin, bits);
      if (line < (is_a ? product.m : product.n) && deep < event.deep)
        (is_summed ? gaps.in_data : gaps.in_padding) = true;
    }
  });
  return gaps;
}

void Uninitialized::SpoilLines(const aicore::Multiplied& event, const Gaps& rows,
                               const Gaps& columns) {
  const int64_t height = event.down * aicore::kFractalRows;
  const int64_t bytes = event.product.c.element.bytes;
  const auto spoil = [&](int64_t row, int64_t column, int64_t count, const Origin& origin) {
    const int64_t index = (column / 16 * height + row) * 16 + column % 16;
    unwritten_.Assign(BitsAt(event.product.c.address + index * bytes, count * bytes), origin);
  };
  for (int64_t row = 0; row < std::ssize(rows.lines); ++row) {
    const std::optional<Origin>& origin = rows.lines[row];
    for (int64_t band = 0; origin && band < event.across; ++band)
      spoil(row, 16 * band, 16, *origin);
  }
  for (int64_t column = 0; column < std::ssize(columns.lines);) {
    const int64_t first = column++;
    const std::optional<Origin>& origin = columns.lines[first];
    if (!origin) continue;
    while (column % 16 != 0 && columns.lines[column]) ++column;
    for (int64_t row = 0; row < height; ++row) spoil(row, first, column - first, *origin);
  }
}

void Uninitialized::On(const aicore::Multiplied& event) {
  const isa::Product& product = event.product;
  const Gaps rows = GapsIn(event, /*is_a=*/true);
  Gaps columns = GapsIn(event, /*is_a=*/false);
  if ((rows.in_padding || columns.in_padding) && !rows.in_data && !columns.in_data &&
      !product.is_librarys) {
    core_.Report(
        Severity::kWarning,
        {Kind::kUninitialized,
         fmt::format("has a k of {}, and the rest of {}'s last fractals was never written",
                     product.k, rows.in_padding ? "A" : "B"),
         {},
         "a device may sum that padding too; fill the buffer in L1 with InitConstValue first"});
  }
  const int64_t width = event.across * aicore::kFractalRows;
  const int64_t bytes = product.c.element.bytes;
  if (product.start == isa::Product::Start::kBias) {
    const ByteRange bias = BitsAt(product.bias.address, width * bytes);
    unwritten_.ForEach(bias, [&](ByteRange bits, const Origin& origin) {
      columns.lines.resize(static_cast<size_t>(width));
      for (int64_t at = bits.begin; at < bits.end; at += 8)
        columns.lines[(at - bias.begin) / 8 / bytes] = PassedOn(origin, bits);
    });
  }
  const int64_t count = event.down * aicore::kFractalRows * width;
  const aicore::Track result{product.c.address, 8 * bytes};
  On(aicore::Flowed{
      result, {&result, product.start == isa::Product::Start::kResult ? 1U : 0U}, count});
  SpoilLines(event, rows, columns);
}

}  // namespace foothill::checks
