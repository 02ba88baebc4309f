#pragma once

#include "aicore/core.h"
#include "aicore/instructions.h"

namespace foothill::checks {

// This check finds a library function whose scratch is too small, or lies on an operand.
class ScratchRoom {
 public:
  explicit ScratchRoom(aicore::Core& core) : core_(core) {}

  void On(const aicore::BlockBegan& /*event*/) { step_with_scratch_ = 0; }

  void On(const aicore::ScratchTaken& scratch) {
    if (!aicore::InstructionNamed(core_.call().name).Has(aicore::Instruction::kTakesScratch))
      return;
    const isa::Local& tensor = scratch.tensor;
    if (tensor.buffer == 0)
      return RequireUnused(aicore::kLeastScratch,
                           "pass a scratch tensor, or leave part of the UB unallocated");
    const int64_t bytes = core_.local().BufferAt(tensor.buffer).range.end - tensor.address;
    if (bytes < aicore::kLeastScratch)
      Warn(fmt::format("has {} bytes of scratch, and needs at least {}", bytes,
                       aicore::kLeastScratch));
    scratch_ = {tensor.address, tensor.address + std::min(bytes, aicore::kLeastScratch)};
    step_with_scratch_ = core_.step() + 1;
  }

  void On(const aicore::LocalAccessed& access) {
    if (core_.step() != step_with_scratch_ || access.range.end <= scratch_.begin ||
        scratch_.end <= access.range.begin)
      return;
    step_with_scratch_ = 0;
    Warn(fmt::format("has its scratch at UB address {}, on top of an operand", scratch_.begin));
  }

  void On(const aicore::Selected& selection) const {
    constexpr int64_t kSelectBytes = 8192;
    // The built-in HardShrink is tiled for the 950, but also runs when no product is named.
    if (!core_.kernel().is_users) return;
    if (!selection.bits_repeat && core_.kernel().soc->family != kAscend950)
      RequireUnused(kSelectBytes, "leave 8 KiB of the UB unallocated");
  }

 private:
  void RequireUnused(int64_t bytes, std::string_view remedy) const {
    const int64_t unused = core_.local().Unused();
    if (unused >= bytes) return;
    Warn(fmt::format("takes at least {} bytes of scratch from the UB that no buffer has, but only "
                     "{} are left",
                     bytes, unused),
         remedy);
  }

  void Warn(std::string message, std::string_view remedy = {}) const {
    core_.Report(Severity::kWarning, {Kind::kScratch, std::move(message), {}, remedy});
  }

  aicore::Core& core_;
  ByteRange scratch_;
  int64_t step_with_scratch_ = 0;
};

}  // namespace foothill::checks
