#pragma once

#include "aicore/core.h"

namespace foothill::checks {

// Operands in the UB, and DataCopy's lengths, must be whole data blocks.
class Alignment {
 public:
  explicit Alignment(const aicore::Core& core) : core_(core) {}

  void On(const aicore::OperandUsed& operand) const {
    const int64_t past = operand.address % aicore::kBlockBytes;
    if (past == 0) return;
    core_.Report(
        Severity::kError,
        {Kind::kAlignment,
         fmt::format("has an operand at UB address {}, which is {} bytes past a 32-byte boundary",
                     operand.address, past)});
  }

  void On(const aicore::Copied& copy) const {
    if (copy.dropped_bytes == 0) return;
    core_.Report(
        Severity::kError,
        {Kind::kAlignment,
         fmt::format(
             "is asked for {} bytes, which is not whole 32-byte blocks, so it copies only {}",
             copy.row_bytes + copy.dropped_bytes, copy.row_bytes),
         {},
         "use DataCopyPad, which copies an exact number of bytes"});
  }

 private:
  const aicore::Core& core_;
};

}  // namespace foothill::checks
