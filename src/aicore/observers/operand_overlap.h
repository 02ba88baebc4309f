#pragma once

#include "aicore/instructions.h"
#include "aicore/vector/walk.h"

namespace foothill::checks {

// This check finds a result that lands on a source which is still needed. Strided forms are left
// alone, as kernels accumulate with a stride of 0 on purpose.
class OperandOverlap {
 public:
  explicit OperandOverlap(aicore::Core& core) : core_(core) {}

  void On(const aicore::Mapped& map) const {
    const isa::Local& dst = map.dst.local;
    // A result that leaves its buffer is the bounds check's to report.
    if (!map.walk.is_dense() || dst.address + map.walk.end() * dst.element.bytes >
                                    core_.local().BufferAt(dst.buffer).range.end)
      return;
    for (const isa::Operand* source : {&map.a, &map.b}) {
      if (source->kind == isa::Operand::Kind::kTensor) Compare(map.walk, dst, source->local);
    }
  }

 private:
  void Compare(const aicore::Walk& walk, const isa::Local& dst, const isa::Local& source) const {
    const auto at = [&](const isa::Local& tensor, int64_t lane) {
      return tensor.address + std::min(lane, walk.end()) * tensor.element.bytes;
    };
    if (dst.address >= at(source, walk.end()) || source.address >= at(dst, walk.end())) return;
    if (aicore::InstructionNamed(core_.call().name).Has(aicore::Instruction::kApart))
      return Warn("has its result on its source, which it reads again after it has begun to write");
    if (dst.address <= source.address && dst.element.bytes <= source.element.bytes) return;
    const int64_t step = walk.lanes_per_repeat();
    for (int64_t done = step; done < walk.end(); done += step) {
      if (at(dst, done) <= at(source, done)) continue;
      return Warn(
          fmt::format("overwrites part of its source before it has read it: the result "
                      "starts at UB address {}, and the source at {}",
                      dst.address, source.address));
    }
  }

  void Warn(std::string message) const {
    core_.Report(Severity::kWarning, {Kind::kOverlap, std::move(message)});
  }

  aicore::Core& core_;
};

}  // namespace foothill::checks
