#include <algorithm>
#include <vector>

#include "codec/block.h"
#include "codec/hans.h"
#include "simd/parallel.h"

namespace foothill::codec {
namespace {

HansHeader HeaderWithoutCounts(const HansEncoding& job, const Pdf& pdf, Mode table_mode) {
  HansHeader header;
  header.cores = static_cast<uint32_t>(job.cores);
  header.loops = static_cast<uint32_t>(job.count / kHansLoop);
  header.pdf_checksum = PdfChecksum(pdf);
  if (!job.reshuff) {
    const size_t share = (job.fixed.size() - sizeof header) / header.cores;
    header.slot_bytes = share - share % kBlockAlignment;
  }
  header.reshuff = job.reshuff ? 1 : 0;
  header.element_bytes = static_cast<uint32_t>(job.element_bytes);
  header.table_mode = static_cast<uint32_t>(table_mode);
  return header;
}

struct BlockInFlight {
  explicit BlockInFlight(size_t most_elements) : buffer(most_elements) {}

  BlockBuffer buffer;
  std::span<const uint8_t> bytes;
  Extent extent;
};

}  // namespace

void HansEncode(const HansEncoding& job, const Pdf& pdf) {
  const Table table = ChooseTable(HistogramOf(pdf), static_cast<int>(job.element_bytes));
  const BlockEncoder encoder(table);
  const HansPartition partition(job.count, job.cores);
  HansPlacer placer(HeaderWithoutCounts(job, pdf, table.mode));
  const Stores stores = StoresFor(job.count * static_cast<int64_t>(job.element_bytes));

  const size_t slots = PipelineSlots(partition.blocks());
  std::vector<BlockInFlight> in_flight;
  in_flight.reserve(slots);
  for (size_t slot = 0; slot < slots; ++slot) in_flight.emplace_back(partition.LargestBlock());

  Pipeline pipeline;
  pipeline.make = [&](int64_t number, size_t slot) {
    const BlockPlace place = partition.Block(number);
    const auto first = static_cast<size_t>(place.first);
    const Source source{job.elements + first * job.element_bytes,
                        job.mantissa + first * (job.element_bytes - 1), place.count,
                        job.element_bytes, stores};
    in_flight[slot].bytes =
        encoder.Encode(source, static_cast<uint32_t>(number), in_flight[slot].buffer);
  };
  pipeline.place = [&](int64_t number, size_t slot) {
    in_flight[slot].extent =
        placer.Append(partition.Block(number), std::ssize(in_flight[slot].bytes));
  };
  pipeline.deliver = [&](int64_t /*number*/, size_t slot) {
    const uint8_t* bytes = in_flight[slot].bytes.data();
    const Extent& extent = in_flight[slot].extent;
    std::copy_n(bytes, extent.fixed_size, job.fixed.data() + extent.fixed_offset);
    std::copy_n(bytes + extent.fixed_size, extent.var_size, job.var.data() + extent.var_offset);
  };
  RunPipeline(partition.blocks(), slots, pipeline);

  HansHeader header = placer.header();
  header.checksum = header.ComputeChecksum();
  StoreAs(header, job.fixed.data());
}

}  // namespace foothill::codec
