#pragma once

#include "aicore/core.h"
#include "aicore/timing/costs.h"

namespace foothill::timing {

// What one instruction does, as far as its cost depends on that.
struct Work {
  void Add(const aicore::Mapped& map);
  void Add(const aicore::Computed& computed);
  void Add(const aicore::Copied& copy);
  void Add(const aicore::Transferred& copy);
  void Add(const aicore::Multiplied& product, bool has_hf32);

  Cost Total() const;

  int64_t step = 0;  // 0 if there is no instruction
  isa::Call call{"", isa::Here()};
  isa::Pipe pipe = isa::Pipe::kScalar;
  ByteRange written;  // from its first local byte to its last
  int64_t gm_bytes = 0;
  bool makes_fractals = false;

 private:
  Cost OfVector() const;
  Cost OfCopy() const;
  CopyRate Rate() const;

  int64_t repeats_ = 0;
  bool is_narrow_ = false;
  int64_t stride_conflicts_ = 1;  // the most data blocks of a repeat that are in one group of banks
  bool has_two_sources_ = false;
  bool sources_conflict_ = true;
  int64_t rows_ = 0;
  int64_t row_bytes_ = 0;
  bool is_gapless_ = false;  // in GM
  int64_t cube_cycles_ = 0;
};

}  // namespace foothill::timing
