#pragma once

#include "aicore/core.h"

namespace foothill::checks {

// This check finds counts and masks that the hardware's fields do not take.
class FieldLimits {
 public:
  explicit FieldLimits(const aicore::Core& core) : core_(core) {}

  void On(const aicore::MaskGiven& mask) const {
    if (mask.leading <= static_cast<uint64_t>(mask.lanes_per_repeat)) return;
    Warn(fmt::format("has a mask of {} elements, but a repeat holds only {} of this type",
                     mask.leading, mask.lanes_per_repeat),
         "a mask counts the elements of one repeat; use more repeats, or the form with a count");
  }

  void On(const aicore::Compared& comparison) const {
    const uint64_t bytes = comparison.lanes.low * comparison.element.bytes;
    if (comparison.lanes.form != isa::Lanes::Form::kCount || bytes % aicore::kRepeatBytes == 0 ||
        core_.kernel().soc->family == kAscend950)
      return;
    Warn(fmt::format("is given {} bytes, which is not whole 256-byte repeats", bytes),
         "round the count up, and size the buffers for that");
  }

  void On(const aicore::Transferred& copy) const {
    constexpr int64_t kMostRows = 4095;
    if (copy.transfer.rows <= kMostRows || core_.kernel().soc->family == kAscend950) return;
    Warn(fmt::format("has a blockCount of {}; the most is {}", copy.transfer.rows, kMostRows),
         "split it into several copies");
  }

 private:
  void Warn(std::string message, std::string_view remedy) const {
    core_.Report(Severity::kWarning, {Kind::kLimit, std::move(message), {}, remedy});
  }

  const aicore::Core& core_;
};

}  // namespace foothill::checks
