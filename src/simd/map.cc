#include "simd/map.h"

#include <algorithm>
#include <optional>

#include "base/bytes.h"
#include "base/dtype.h"
#include "simd/converters.h"
#include "simd/prefetch.h"
#include "simd/result_table.h"

namespace foothill {
namespace {

// Passes runs to a kernel of another dtype, in blocks that stay in the L1 cache.
class ConvertingKernel {
 public:
  ConvertingKernel(std::span<const aclDataType> inputs, RunKernel inner, aclDataType dtype,
                   aclDataType out)
      : inner_(inner),
        inputs_(inputs.size()),
        out_{ConverterFor(dtype, out), static_cast<size_t>(SizeOf(out))} {
    for (size_t i = 0; i < inputs_; ++i)
      in_[i] = {ConverterFor(inputs[i], dtype), static_cast<size_t>(SizeOf(inputs[i]))};
  }

  RunKernel Kernel() const {
    return {[](const Run& run, const void* self) {
              static_cast<const ConvertingKernel*>(self)->RunBlocks(run);
            },
            this};
  }

 private:
  static constexpr size_t kBlock = 512;

  struct Operand {
    Converter convert = nullptr;
    size_t bytes = 0;
  };

  void RunBlocks(const Run& run) const {
    // A short first block lets the others start on a cache line.
    const size_t head =
        run.stores == Stores::kStreaming ? -AddressOf(run.out) % kCacheLine / out_.bytes : 0;
    for (size_t first = 0, count = 0; first < run.count; first += count) {
      count = std::min(first == 0 && head != 0 ? head : kBlock, run.count - first);
      RunBlock(run, first, count);
    }
  }

  void RunBlock(const Run& run, size_t first, size_t count) const {
    alignas(kCacheLine) uint8_t buffers[kMaxInputs + 1][kBlock * sizeof(uint64_t)];
    Run block{.out = buffers[kMaxInputs], .count = count};
    for (size_t i = 0; i < inputs_; ++i) {
      block.in[i] = run.in[i] + first * in_[i].bytes;
      if (in_[i].convert == nullptr) continue;
      in_[i].convert({{block.in[i]}, buffers[i], count}, nullptr);
      block.in[i] = buffers[i];
    }
    uint8_t* out = run.out + first * out_.bytes;
    if (out_.convert == nullptr)
      return inner_.function({block.in, out, count, run.stores}, inner_.context);
    inner_.function(block, inner_.context);
    out_.convert({{block.out}, out, count, run.stores}, nullptr);
  }

  RunKernel inner_;
  size_t inputs_;
  std::array<Operand, kMaxInputs> in_{};
  Operand out_;
};

}  // namespace

void Map(MapKernel kernel, const Constants& constants, aclDataType dtype,
         std::span<const TensorView> inputs, const TensorView& out) {
  if (kernel.function == nullptr) {
    const Converter convert = ConverterFor(inputs[0].dtype, out.dtype);
    return ForEachRun(inputs, out,
                      {convert != nullptr ? convert : CopierFor(out.element_bytes), nullptr});
  }
  RunKernel chosen{kernel.function, &constants, kernel.takes_rows};
  std::array<aclDataType, kMaxInputs> room = {dtype, dtype, dtype};
  const std::span dtypes(room.data(), inputs.size());

  std::optional<ConvertingKernel> through_floats;
  if (kernel.takes_floats && dtype != ACL_FLOAT)
    chosen = through_floats.emplace(dtypes, chosen, ACL_FLOAT, dtype).Kernel();

  const auto table = kernel.worth_a_table
                         ? ResultTableFor({kernel.function, dtype, constants}, chosen, out.Count())
                         : nullptr;
  if (table != nullptr) chosen = LookUpKernel(*table);

  std::optional<ConvertingKernel> promoting;
  std::ranges::transform(inputs, dtypes.begin(), &TensorView::dtype);
  if (out.dtype != dtype || std::ranges::count(dtypes, dtype) != std::ssize(dtypes))
    chosen = promoting.emplace(dtypes, chosen, dtype, out.dtype).Kernel();
  ForEachRun(inputs, out, chosen);
}

}  // namespace foothill
