#include "aicore/observers/fractal_order.h"

namespace foothill::checks {

void FractalOrder::On(const aicore::BlockBegan& /*event*/) {
  bands_.Clear();
  pieces_.clear();
}

void FractalOrder::On(const aicore::LocalAccessed& access) {
  if (access.access != aicore::Access::kWrite || aicore::IsLibrarys(access.range.begin)) return;
  const isa::Space space = aicore::SpaceOf(access.range.begin);
  if (space == isa::Space::kL1) bands_.Erase(access.range);
  if (space != isa::Space::kL0a && space != isa::Space::kL0b) return;
  for (int64_t at = access.range.begin; at < access.range.end; at += aicore::kFractalBytes)
    pieces_.erase(at);
}

void FractalOrder::On(const aicore::BandWritten& band) {
  if (aicore::IsLibrarys(band.address)) return;
  bands_.Assign({band.address, band.address + band.rows * aicore::kBlockBytes},
                {{core_.step(), band.matrix}, band.address, band.band});
}

void FractalOrder::On(const aicore::FractalsLoaded& load) {
  if (load.read.empty() || aicore::IsLibrarys(load.read.front().begin)) return;
  const int64_t width = 8 * aicore::kBlockBytes / load.element_bits;
  for (const aicore::Square& square : load.squares) {
    const Band* band = bands_.FirstIn({square.from, square.from + 1});
    for (int64_t part = 0; part < load.parts; ++part) {
      Piece piece{{0, 0}, 0, 0, load.element_bits, core_.call()};
      if (band != nullptr) {
        piece.matrix = band->matrix;
        piece.line = (square.from - band->address) / aicore::kBlockBytes;
        piece.depth = band->number * width;
        if (load.is_turned) std::swap(piece.line, piece.depth);
        (width < aicore::kFractalRows ? piece.depth : piece.line) +=
            part * std::min(width, aicore::kFractalRows);
      }
      pieces_.insert_or_assign(square.to + part * load.to_part_bytes, piece);
    }
  }
}

void FractalOrder::CheckOperand(const aicore::Multiplied& event, bool is_a) const {
  const auto piece_at = [&](int64_t line, int64_t depth) -> const Piece* {
    const int64_t index = is_a ? line * event.a_pitch + depth : depth * event.across + line;
    const auto found = pieces_.find((is_a ? event.product.a : event.product.b).address +
                                    index * aicore::kFractalBytes);
    return found == pieces_.end() ? nullptr : &found->second;
  };
  const auto report = [&](const Piece& piece, const std::string& message) {
    core_.Report(Severity::kWarning, {Kind::kFractal, message,
                                      Note{aicore::LocationOf(piece.loaded.site),
                                           fmt::format("{} loaded it here", piece.loaded.name)}});
  };
  const int64_t lines = is_a ? event.down : event.across;
  for (int64_t at = 0; at < lines * event.deep; ++at) {
    const int64_t line = at / event.deep;
    const int64_t depth = at % event.deep;
    const Piece* piece = piece_at(line, depth);
    if (piece == nullptr) continue;
    if (piece->element_bits != event.element_bits) {
      return report(*piece, fmt::format("reads {} as elements of {} bits, but it was loaded as "
                                        "elements of {}",
                                        is_a ? "A" : "B", event.element_bits, piece->element_bits));
    }
    const auto differs = [&](const Piece* first, int64_t Piece::*coordinate) {
      return first != nullptr && piece->matrix.first != 0 && first->matrix == piece->matrix &&
             first->*coordinate != piece->*coordinate;
    };
    if (differs(piece_at(line, 0), &Piece::line) || differs(piece_at(0, depth), &Piece::depth)) {
      return report(
          *piece,
          fmt::format("reads {0} as {1} fractals along {2} by {3} along K, but was not "
                      "given that shape: fractal {4} along {2} and {5} along K is out of place",
                      is_a ? "A" : "B", lines, is_a ? "M" : "N", event.deep, line, depth));
    }
  }
}

void FractalOrder::On(const aicore::Multiplied& event) const {
  if (event.product.is_librarys) return;
  for (const bool is_a : {true, false}) CheckOperand(event, is_a);
}

}  // namespace foothill::checks
