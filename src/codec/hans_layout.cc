#include "codec/hans_layout.h"

#include <algorithm>

namespace foothill::codec {

Checksum HansHeader::ComputeChecksum() const {
  return ChecksumOf({reinterpret_cast<const uint8_t*>(this), sizeof *this - sizeof checksum});
}

Checksum PdfChecksum(const Pdf& pdf) {
  return ChecksumOf({reinterpret_cast<const uint8_t*>(pdf.data()), sizeof pdf});
}

Histogram HistogramOf(const Pdf& pdf) {
  Histogram histogram{};
  std::ranges::transform(pdf, histogram.begin(), [](int32_t count) { return std::max(count, 0); });
  return histogram;
}

int64_t HansBound(int64_t count, int cores) {
  return count + count / kHansLoop + int64_t{8448} * cores + kHansHeaderBytes;
}

size_t HansPartition::LargestBlock() const { return Block((cores_ - 1) * blocks_per_core_).count; }

HansPlacer::HansPlacer(const HansHeader& header) : header_(header) {
  header_.fixed_loops = 0;
  header_.var_loops = 0;
  header_.fixed_bytes = {};
  header_.var_bytes = {};
}

Extent HansPlacer::Next(int core, int64_t size) const {
  if (header_.reshuff != 0) return {kHansHeaderBytes + fixed_used_, size, 0, 0};
  const auto slot = static_cast<int64_t>(header_.slot_bytes);
  const int64_t used = header_.fixed_bytes[static_cast<size_t>(core)];
  const int64_t in_fixed = std::min(size, slot - used);
  return {kHansHeaderBytes + core * slot + used, in_fixed, var_used_, size - in_fixed};
}

Extent HansPlacer::Append(const BlockPlace& block, int64_t size) {
  const Extent extent = Next(block.core, size);
  const auto core = static_cast<size_t>(block.core);
  header_.fixed_bytes[core] += static_cast<uint32_t>(extent.fixed_size);
  header_.var_bytes[core] += static_cast<uint32_t>(extent.var_size);
  (extent.var_size == 0 ? header_.fixed_loops : header_.var_loops) +=
      static_cast<uint32_t>(block.count / kHansLoop);
  fixed_used_ += extent.fixed_size;
  var_used_ += extent.var_size;
  return extent;
}

}  // namespace foothill::codec
