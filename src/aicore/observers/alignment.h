#pragma once

#include "aicore/core.h"

namespace foothill::checks {

// Operands must start where their memory wants them to, and DataCopy's lengths must be whole data
// blocks.
class Alignment {
 public:
  explicit Alignment(const aicore::Core& core) : core_(core) {}

  void On(const aicore::OperandMisaligned& operand) const {
    const int64_t past = operand.address % operand.alignment;
    core_.Report(
        Severity::kError,
        {Kind::kAlignment,
         fmt::format("has an operand at {} address {}, which is {} bytes past a {}-byte boundary",
                     aicore::NameOf(aicore::SpaceOf(operand.address)),
                     aicore::OffsetOf(operand.address), past, operand.alignment),
         {},
         aicore::SpaceOf(operand.address) == isa::Space::kUb
             ? ""
             : "keep offsets to 32 bytes in L1, and to whole fractals in L0A, L0B and L0C"});
  }

  void On(const aicore::Copied& copy) const {
    if (copy.dropped_bytes == 0) return;
    core_.Report(
        Severity::kError,
        {Kind::kAlignment,
         fmt::format(
             "is asked for {} bytes, which is not whole 32-byte data blocks, so it copies only {}",
             copy.row_bytes + copy.dropped_bytes, copy.row_bytes),
         {},
         "use DataCopyPad, which copies an exact number of bytes"});
  }

 private:
  const aicore::Core& core_;
};

}  // namespace foothill::checks
