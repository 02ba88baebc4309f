// The cube core's side of a Matmul object: it makes a product, one base tile at a time.
#pragma once

#include "ascendc/lib/matmul/feed.h"

namespace foothill::isa {

struct Tile {
  int64_t first_row = 0;
  int64_t first_column = 0;
  int64_t rows = 0;
  int64_t columns = 0;
};

// A matrix in GM that tiles go to. Its pitch counts columns, or for NZ the rows of a band.
struct Destination {
  Endpoint start;
  int64_t pitch;
  bool is_banded;
  Atomic atomic = Atomic::kNone;

  int64_t BandColumns() const { return start.local.element.bytes == 1 ? 32 : 16; }
  int64_t Step() const {
    return pitch * (is_banded ? BandColumns() : 1) * start.local.element.bytes;
  }
  int64_t OffsetOf(int64_t row, int64_t column) const {
    const int64_t bytes = start.local.element.bytes;
    return is_banded ? column / BandColumns() * Step() +
                           (row * BandColumns() + column % BandColumns()) * bytes
                     : row * Step() + column * bytes;
  }
};

class Tiles {
 public:
  Tiles(Element of_a, Element of_b)
      : a(/*is_a=*/true, of_a),
        b(/*is_a=*/false, of_b),
        sums_(of_a.bytes == 1 ? kElement<int32_t> : kElement<float>) {}

  void SetTiling(const TCubeTiling& given) {
    tiling = given;
    is_reserved_ = false;
  }

  int64_t Count() const {
    return tiling.singleCoreM <= 0 || tiling.singleCoreN <= 0 || tiling.singleCoreK <= 0
               ? 0
               : PartsOf(tiling.singleCoreM, tiling.baseM) *
                     PartsOf(tiling.singleCoreN, tiling.baseN);
  }

  Tile At(int64_t index) const {
    const int64_t down = PartsOf(tiling.singleCoreM, tiling.baseM);
    const int64_t across = PartsOf(tiling.singleCoreN, tiling.baseN);
    const int64_t row = (tiling.iterateOrder == 1 ? index / across : index % down) * tiling.baseM;
    const int64_t column =
        (tiling.iterateOrder == 1 ? index % across : index / down) * tiling.baseN;
    return {row, column, Lesser(tiling.baseM, tiling.singleCoreM - row),
            Lesser(tiling.baseN, tiling.singleCoreN - column)};
  }

  // These three functions run on a cube unit. This one comes before a product's first tile.
  void Begin(const Call& call) {
    if (!is_reserved_) Reserve(call);
    a.Forget();
    b.Forget();
    SetHf32(call, hf32);
  }

  void Multiply(const Call& call, const Tile& tile, bool adds_to_last) {
    Product product{adds_to_last ? results_.At(results_.latest) : results_.Next(),
                    {},
                    {},
                    {},
                    tile.rows,
                    tile.columns};
    product.start = adds_to_last     ? Product::Start::kResult
                    : bias.is_global ? Product::Start::kBias
                                     : Product::Start::kZero;
    product.aligns_depth = a.source.is_turned;
    product.is_librarys = true;
    if (product.start == Product::Start::kBias) product.bias = LoadBias(call, tile);
    TakeOver(call, Pipe::kCube, product.c);
    for (int64_t k = 0; k < tiling.singleCoreK; k += base_depth_) {
      product.k = Lesser(base_depth_, tiling.singleCoreK - k);
      product.a = a.Load(call, {tile.first_row, tile.rows, k, product.k}, tiling.singleCoreK);
      product.b = b.Load(call, {tile.first_column, tile.columns, k, product.k}, tiling.singleCoreK);
      if (product.start == Product::Start::kResult) PipeBarrier(call, Pipe::kCube);
      Mmad(call, product);
      HandOver(call, Pipe::kCube, product.a);
      HandOver(call, Pipe::kCube, product.b);
      if (product.bias.buffer != 0) HandOver(call, Pipe::kCube, product.bias);
      product.bias = {};
      product.start = Product::Start::kResult;
    }
    HandOver(call, Pipe::kCube, product.c);
  }

  // Writes the latest tile to a place of the destination.
  void Write(const Call& call, const Tile& place, const Destination& to) const {
    const Element element = to.start.local.element;
    Unloading result{
        InGm(to.start.global, to.OffsetOf(place.first_row, place.first_column), element),
        results_.At(results_.latest),
        /*matrices=*/1,
        place.rows,
        place.columns,
        WholeParts(place.rows, 16)};
    result.to_step = to.Step();
    result.band_columns = to.is_banded ? to.BandColumns() : 0;
    result.converts_to = element.type;
    result.scaling = scaling;
    result.is_librarys = true;
    if (to.atomic != Atomic::kNone) SetAtomic(call, to.atomic, element);
    TakeOver(call, Pipe::kFix, result.from);
    Fixpipe(call, result);
    HandOver(call, Pipe::kFix, result.from);
    if (to.atomic != Atomic::kNone) SetAtomic(call, Atomic::kNone, {});
  }

  Feed a;
  Feed b;
  TCubeTiling tiling;  // Its single-core sizes are those of the next product.
  Endpoint bias;       // It counts only if it is global.
  Hf32 hf32 = Hf32::kOff;
  uint64_t scaling = 0x3F800000;  // 1.0

 private:
  void Reserve(const Call& call) {
    const TCubeTiling& t = tiling;
    const int64_t rows = WholeParts(t.baseM, 16);
    const int64_t columns = WholeParts(t.baseN, 16);
    const int64_t a_bytes = a.BytesOf(rows * t.baseK);
    const int64_t b_bytes = b.BytesOf(columns * t.baseK);
    RequireRoom(call, Space::kL0a, a_bytes, Within(t.dbL0A, 1, 2));
    RequireRoom(call, Space::kL0b, b_bytes, Within(t.dbL0B, 1, 2));
    RequireRoom(call, Space::kL0c, 4 * rows * columns, Within(t.dbL0C, 1, 2));
    RequireRoom(call, Space::kL1, a_bytes, t.depthA1, b_bytes * t.depthB1);
    PipeBarrier(call, Pipe::kAll);
    base_depth_ = WholeParts(t.baseK, a.Side());
    const int64_t step_a = a.source.filler != nullptr ? 1 : Within(t.stepKa, 1, 64);
    const int64_t step_b = b.source.filler != nullptr ? 1 : Within(t.stepKb, 1, 64);
    a.Reserve(call, t.baseM, base_depth_, step_a, t.depthA1 / step_a, t.dbL0A);
    b.Reserve(call, t.baseN, base_depth_, step_b, t.depthB1 / step_b, t.dbL0B);
    results_ = {{}, 4 * rows * columns, Within(t.dbL0C, 1, 2)};
    results_.first =
        ReserveFor(call, &results_, Space::kL0c, results_.bytes * results_.count).local;
    bias_l1_ = ReserveFor(call, &results_, Space::kL1, 4 * columns).local;
    bias_table_ = ReserveFor(call, &results_, Space::kBias, 4 * columns).local;
    results_.first.element = bias_table_.element = sums_;
    is_reserved_ = true;
  }

  Local LoadBias(const Call& call, const Tile& tile) {
    const Element element = bias_l1_.element = bias.local.element;
    TakeOver(call, Pipe::kMte2, bias_l1_);
    Copy(call, {{bias_l1_},
                InGm(bias.global, tile.first_column * element.bytes, element),
                Transfer::Rows::kPadded,
                /*rows=*/1,
                tile.columns,
                element.bytes});
    HandOver(call, Pipe::kMte2, bias_l1_);
    TakeOver(call, Pipe::kMte1, bias_l1_);
    TakeOver(call, Pipe::kMte1, bias_table_);
    Convey(call, {bias_table_, bias_l1_, /*rows=*/1, tile.columns});
    HandOver(call, Pipe::kMte1, bias_l1_);
    HandOver(call, Pipe::kMte1, bias_table_);
    TakeOver(call, Pipe::kCube, bias_table_);
    return bias_table_;
  }

  Element sums_;
  bool is_reserved_ = false;
  int64_t base_depth_ = 0;
  Slots results_;
  Local bias_l1_;
  Local bias_table_;
};

}  // namespace foothill::isa
