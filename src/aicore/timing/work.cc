#include "aicore/timing/work.h"

#include <numeric>

#include "aicore/instructions.h"
#include "base/bytes.h"

namespace foothill::timing {

void Work::Add(const aicore::Mapped& map) {
  const auto is_tensor = [](const isa::Operand* operand) {
    return operand->kind == isa::Operand::Kind::kTensor;
  };
  for (const isa::Operand* operand : {&map.dst, &map.a, &map.b}) {
    if (!is_tensor(operand) || operand->block_stride == 0) continue;
    stride_conflicts_ =
        std::max(stride_conflicts_, std::gcd(operand->block_stride, kBankGroups) / 2);
  }
  has_two_sources_ = is_tensor(&map.a) && is_tensor(&map.b);
  // A repeat reads eight groups of each source, so only sources that are eight apart have none in
  // common.
  const int64_t blocks_apart =
      std::abs(map.a.local.address - map.b.local.address) / aicore::kBlockBytes;
  sources_conflict_ =
      blocks_apart % kBankGroups != kBankGroups / 2 || map.a.repeat_stride != map.b.repeat_stride;
}

void Work::Add(const aicore::Computed& computed) {
  // A cast between 32 bits and fewer has the lanes of the wider type, which is the one that it
  // wrote or the one that it names.
  const int64_t bytes = std::max(computed.capacity * computed.element.bytes,
                                 computed.work == aicore::Computed::Work::kCast
                                     ? std::min(written.end - written.begin, 4 * computed.capacity)
                                     : 0);
  repeats_ += DivideUp(bytes, aicore::kRepeatBytes);
  is_narrow_ = computed.element.bytes < 4;
}

void Work::Add(const aicore::Copied& copy) {
  rows_ += copy.rows;
  row_bytes_ = copy.row_bytes;
}

void Work::Add(const aicore::Transferred& copy) {
  is_gapless_ = (copy.transfer.to.is_global ? copy.transfer.to_gap : copy.transfer.from_gap) == 0;
}

void Work::Add(const aicore::Multiplied& product, bool has_hf32) {
  cube_cycles_ += product.down * product.across * product.deep *
                  (product.element_bits == 32 && !has_hf32 ? 2 : 1);
}

Cost Work::OfVector() const {
  const aicore::Instruction& instruction = aicore::InstructionNamed(call.name);
  const double listed = is_narrow_ ? instruction.narrow_cycles : instruction.cycles;
  // The second of two sources' cycles is taken to be their conflict.
  const double least = has_two_sources_ && listed == 2 ? 1 : listed;
  const double each =
      std::max(sources_conflict_ ? listed : least, static_cast<double>(stride_conflicts_));
  const double between_parts = (instruction.depth - 1) * kVectorLatency;
  const auto cycles = [&](double per_repeat) {
    return std::max(kLeastVectorCycles, per_repeat * static_cast<double>(repeats_)) + between_parts;
  };
  Cost cost{cycles(each), kVectorLatency};
  cost.occupancy.of[kNoBankConflicts] = cycles(least);
  return cost;
}

CopyRate Work::Rate() const {
  const isa::Space target = aicore::SpaceOf(written.begin);
  switch (pipe) {
    case isa::Pipe::kMte2:
      return target == isa::Space::kUb ? kGmToUb : makes_fractals ? kGmToL1InFractals : kGmToL1;
    case isa::Pipe::kMte1:
      return target == isa::Space::kL0b ? kL1ToL0b : kL1ToL0a;
    case isa::Pipe::kMte3:
      return kUbToGm;
    case isa::Pipe::kFix:
      return kL0cToGm;
    default:
      return kUbToUb;
  }
}

Cost Work::OfCopy() const {
  const CopyRate rate = Rate();
  const int64_t bytes =
      rows_ > 0 ? rows_ * row_bytes_ : std::max(gm_bytes, written.end - written.begin);
  const double streaming = static_cast<double>(bytes) / rate.bytes_per_cycle;
  if (gm_bytes == 0) return {std::max(streaming, 1.0), rate.latency};
  const int64_t charged =
      is_gapless_ || rows_ == 0 ? bytes : rows_ * RoundUp(row_bytes_, kGmGranuleBytes);
  const double moving = static_cast<double>(charged) / rate.bytes_per_cycle;
  // The published start-up is that of a whole copy, so it includes the least time on the pipe.
  const double padding = std::max(kLeastCopyCycles - moving, 0.0);
  Cost cost{moving + padding, rate.latency - padding};
  if (bytes < kTinyCopyBytes) {
    cost.occupancy.of[kLargeCopies] = streaming;
    cost.latency.of[kLargeCopies] = 0;
  }
  return cost;
}

Cost Work::Total() const {
  if (pipe == isa::Pipe::kScalar) {
    Cost cost{gm_bytes > 0 ? kScalarGmCycles : kScalarUbCycles, 0};
    cost.occupancy.of[kNoScalarGm] = kScalarUbCycles;
    return cost;
  }
  if (cube_cycles_ > 0) return {static_cast<double>(cube_cycles_), kCubeLatency};
  if (repeats_ > 0) return OfVector();
  // Such an instruction only names a library function's scratch.
  if (pipe == isa::Pipe::kVector && rows_ == 0) return {};
  return OfCopy();
}

}  // namespace foothill::timing
