#include "engines/aicore/kernel.h"

#include <deque>

#include "aicore/launch/kernel_type.h"
#include "base/bytes.h"
#include "base/overlap.h"
#include "plan/kernel_step.h"

namespace foothill {
namespace {

constexpr size_t kDataBlockBytes = 32;

// The addresses that a launch passes, and the memory that the kernel may touch.
class KernelAddresses {
 public:
  KernelAddresses(const TiledKernel& kernel, const BoundStep& bound)
      : kernel_(kernel), bound_(bound) {
    // Temporaries come first, so that each is known by its own bounds and not by the workspace's.
    for (size_t i = 0; i < bound.uses.size(); ++i) {
      if (bound.uses[i].buffer.kind == Buffer::Kind::kTemporary) AdmitTemporary(bound.BytesOf(i));
    }
    for (const TiledKernel::Slot& slot : kernel.slots) addresses.push_back(Place(slot));
    workspace = bound.scratch.empty() ? nullptr : Admit(bound.scratch);
    addresses.push_back(workspace);
    addresses.push_back(PaddedCopy(kernel.tiling.data));
  }

  std::vector<uint8_t*> addresses;
  uint8_t* workspace = nullptr;
  std::vector<Region> regions;

 private:
  uint8_t* Place(const TiledKernel::Slot& slot) {
    if (slot.is_list) return Describe(slot.operands);
    if (slot.operands.empty()) return nullptr;
    if (slot.is_zeroed) std::ranges::fill(bound_.BytesOf(slot.operands.front()), 0);
    return Place(slot.operands.front());
  }

  uint8_t* Place(size_t operand) {
    const std::span<uint8_t> bytes = bound_.BytesOf(operand);
    const Buffer::Kind kind = bound_.uses[operand].buffer.kind;
    if (kind == Buffer::Kind::kTemporary) return bytes.data();
    return kind == Buffer::Kind::kConstant ? PaddedCopy(bytes) : Admit(bytes);
  }

  // Writes a list in the layout that ListTensorDesc reads, where all members have one rank.
  uint8_t* Describe(const std::vector<size_t>& operands) {
    size_t rank = 0;
    for (const size_t operand : operands) rank = std::max(rank, bound_.views[operand].rank);
    std::vector<uint64_t> words(1);
    for (uint64_t number = 0; number < operands.size(); ++number) {
      const std::span<const int64_t> shape = bound_.views[operands[number]].shape();
      words.push_back(number << 32 | rank);
      words.insert(words.end(), std::max<size_t>(rank, 1) - shape.size(), 1);
      words.insert(words.end(), shape.begin(), shape.end());
    }
    words[0] = words.size() * sizeof(uint64_t);
    for (const size_t operand : operands) words.push_back(AddressOf(Place(operand)));
    return PaddedCopy(
        {reinterpret_cast<const uint8_t*>(words.data()), words.size() * sizeof(uint64_t)});
  }

  // Kernels copy tiling data, lists and constants by whole data blocks.
  uint8_t* PaddedCopy(std::span<const uint8_t> bytes) {
    std::vector<uint8_t>& copy = copies_.emplace_back(bytes.begin(), bytes.end());
    copy.resize(RoundUp(std::max<size_t>(bytes.size(), 1), kDataBlockBytes));
    return Admit(copy);
  }

  uint8_t* Admit(std::span<uint8_t> bytes) {
    const uintptr_t address = AddressOf(bytes.data());
    const std::optional<Region> allocation =
        kernel_.has_exact_bounds ? std::nullopt : RegionAt(address);
    regions.push_back(allocation.value_or(Region{address, bytes.size(), bytes.size()}));
    return bytes.data();
  }

  // As with an allocation, a kernel may read to the end of a temporary's last data block.
  void AdmitTemporary(std::span<uint8_t> bytes) {
    regions.push_back({.begin = AddressOf(bytes.data()),
                       .size = bytes.size(),
                       .padded_size = RoundUp(bytes.size(), kDataBlockBytes)});
  }

  const TiledKernel& kernel_;
  const BoundStep& bound_;
  std::deque<std::vector<uint8_t>> copies_;
};

// An output that starts as zeros, or that is also an input, may well be written only in part. The
// inputs' slots come first.
std::vector<aicore::KernelOutput> OutputsToFill(const TiledKernel& kernel, const BoundStep& bound) {
  std::vector<bool> is_input(bound.views.size());
  std::vector<aicore::KernelOutput> outputs;
  size_t number = 0;
  for (const TiledKernel::Slot& slot : kernel.slots) {
    for (const size_t operand : slot.operands) {
      for (size_t i = 0; i < is_input.size() && !slot.is_output; ++i)
        is_input[i] = is_input[i] || Overlap(bound.views[i], bound.views[operand]);
      if (slot.is_output && !slot.is_zeroed && !is_input[operand])
        outputs.push_back({number, bound.BytesOf(operand)});
    }
    number += slot.is_output ? 1 : 0;
  }
  return outputs;
}

}  // namespace

// Blocks run in any order, so an input that partly overlaps an output could be overwritten before
// it is read. Foothill's own operators promise better than that; a user's behave as on a device.
bool KernelCanUse(const KernelStep& step, const BoundStep& bound, size_t operand) {
  if (!step.kernel->has_exact_bounds || bound.uses[operand].access != Access::kRead) return true;
  const TensorView& input = bound.views[operand];
  for (size_t i = 0; i < bound.views.size(); ++i) {
    const TensorView& output = bound.views[i];
    if (bound.uses[i].access != Access::kRead && output.IsContiguous() && Overlap(input, output) &&
        !SameElements(input, output))
      return false;
  }
  return true;
}

void RunKernelStep(const KernelStep& step, const BoundStep& bound, const KernelLauncher& launch) {
  const TiledKernel& kernel = *step.kernel;
  const KernelAddresses passed(kernel, bound);
  aicore::Kernel launched{.name = kernel.name,
                          .launched = {std::string(kernel.caller), 0},
                          .soc = kernel.soc,
                          .blocks = kernel.tiling.blocks,
                          .body = [&] { kernel.enter(kernel.tiling.key, passed.addresses.data()); },
                          .tiling_key = kernel.tiling.key,
                          .system_workspace = passed.workspace,
                          .regions = passed.regions,
                          .is_users = !kernel.has_exact_bounds};
  if (launched.is_users) {
    InferType(launched, reinterpret_cast<const void*>(kernel.enter));
    launched.outputs = OutputsToFill(kernel, bound);
  }
  launch(launched);
}

}  // namespace foothill
