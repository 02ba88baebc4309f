// A Mover moves bytes between tensors that may overlap, so it writes nothing until Commit.
#pragma once

#include <span>
#include <vector>

#include "aicore/core.h"

namespace foothill::aicore {

class Mover {
 public:
  struct Place {
    const isa::Local& tensor;
    int64_t offset;  // in bytes
  };

  // Elements are of the first destination's type.
  Mover(Core& core, std::span<const isa::Local> dsts, std::span<const isa::Local> srcs);
  Mover(Core& core, const isa::Local& dst, const isa::Local& src)
      : Mover(core, {&dst, 1}, {&src, 1}) {}

  void Move(Place to, Place from, int64_t bytes);
  // Moves one element, which a bit or an offset in the UB has chosen.
  void MoveChosen(Place to, Place from, const Track& choice);
  void Repeat(Place to, Place from, int64_t copies);
  void Fill(Place to, uint64_t value, int64_t copies);

  void Commit(Computed::Work work = Computed::Work::kMove);

 private:
  struct Held {
    uint8_t* bytes;
    int64_t address;  // where listeners are told that they are
  };
  struct Pending {
    std::span<uint8_t> to;
    int64_t address;
  };

  Held Hold(Place to, int64_t bytes);
  void Spread(Place to, const uint8_t* value, int64_t copies, std::span<const ByteRange> sources);

  Core& core_;
  const isa::Element element_;
  bool may_overlap_ = false;
  std::vector<uint8_t> held_;
  std::vector<Pending> pending_;
};

}  // namespace foothill::aicore
