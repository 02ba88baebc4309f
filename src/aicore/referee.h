// How a part of the core learns whether a fault stops the block.
#pragma once

#include "aicore/fault.h"

namespace foothill::aicore {

class Referee {
 public:
  // Returns whether the user has waived this kind at the current instruction.
  virtual bool Waives(Kind kind) const = 0;

  // Throws the fault unless it is waived. The caller must then go on in a safe way.
  void Raise(const Fault& fault) const {
    if (!Waives(fault.kind)) throw Fault(fault);
  }

 protected:
  ~Referee() = default;
};

}  // namespace foothill::aicore
