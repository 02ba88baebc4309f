#pragma once

#include <unordered_map>

#include "aicore/core.h"
#include "aicore/observers/range_map.h"

namespace foothill::checks {

// This check finds an Mmad that reads its operands in another shape than they were loaded in. It
// follows each fractal from the matrix that a copy to NZ has written. The fractals in one row of an
// operand must come from the same rows of that matrix, and those in one column from the same
// columns.
class FractalOrder {
 public:
  explicit FractalOrder(const aicore::Core& core) : core_(core) {}

  void On(const aicore::BlockBegan& event);
  void On(const aicore::LocalAccessed& access);
  void On(const aicore::BandWritten& band);
  void On(const aicore::FractalsLoaded& load);
  void On(const aicore::Multiplied& event) const;

 private:
  using MatrixName = std::pair<int64_t, int64_t>;  // the copy's step, and its number in the copy

  struct Band {
    MatrixName matrix;
    int64_t address;
    int64_t number;

    bool operator==(const Band&) const = default;
  };

  // What a fractal in L0A or L0B holds. Its own rows are lines, and its columns run along K.
  struct Piece {
    MatrixName matrix;
    int64_t line;
    int64_t depth;
    int64_t element_bits;
    isa::Call loaded;
  };

  void CheckOperand(const aicore::Multiplied& event, bool is_a) const;

  const aicore::Core& core_;
  RangeMap<Band> bands_;
  std::unordered_map<int64_t, Piece> pieces_;  // by address
};

}  // namespace foothill::checks
