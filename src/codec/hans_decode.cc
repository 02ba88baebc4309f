#include <algorithm>
#include <vector>

#include "base/error.h"
#include "codec/block.h"
#include "codec/hans.h"
#include "simd/parallel.h"

namespace foothill::codec {
namespace {

void CheckInside(const Extent& extent, const HansDecoding& job, int64_t number) {
  const auto check = [&](const char* name, int64_t offset, int64_t size, int64_t capacity) {
    if (size > 0 && offset + size > capacity) {
      FailDamaged("{} has {} bytes, but block {} needs it to have {}", name, capacity, number,
                  offset + size);
    }
  };
  check("fixed", extent.fixed_offset, extent.fixed_size, std::ssize(job.fixed));
  check("var", extent.var_offset, extent.var_size, std::ssize(job.var));
}

// The extent's bytes, joined in `scratch` if they lie in two places.
std::span<const uint8_t> BytesAt(const Extent& extent, const HansDecoding& job,
                                 std::vector<uint8_t>& scratch) {
  const auto part = [](std::span<const uint8_t> buffer, int64_t offset, int64_t size) {
    return buffer.subspan(static_cast<size_t>(offset), static_cast<size_t>(size));
  };
  if (extent.fixed_size == 0) return part(job.var, extent.var_offset, extent.var_size);
  const auto in_fixed = part(job.fixed, extent.fixed_offset, extent.fixed_size);
  if (extent.var_size == 0) return in_fixed;
  const auto in_var = part(job.var, extent.var_offset, extent.var_size);
  scratch.assign(in_fixed.begin(), in_fixed.end());
  scratch.insert(scratch.end(), in_var.begin(), in_var.end());
  return scratch;
}

// Follows the chain of block sizes, and checks it against the header's totals.
std::vector<Extent> FindBlocks(const HansHeader& header, const HansPartition& partition,
                               const HansDecoding& job) {
  std::vector<Extent> extents;
  extents.reserve(static_cast<size_t>(partition.blocks()));
  HansPlacer placer(header);
  std::vector<uint8_t> scratch;
  for (int64_t number = 0; number < partition.blocks(); ++number) {
    const BlockPlace place = partition.Block(number);
    const Extent front = placer.Next(place.core, sizeof(BlockHeader));
    CheckInside(front, job, number);
    const size_t size = CheckedBlockSize(BytesAt(front, job, scratch).data(), place.count,
                                         static_cast<uint32_t>(number));
    extents.push_back(placer.Append(place, static_cast<int64_t>(size)));
    CheckInside(extents.back(), job, number);
  }
  if (placer.header() != header)
    FailDamaged("the stream is damaged: its blocks do not add up to the header's sizes");
  return extents;
}

}  // namespace

void CheckHansHeader(const HansHeader& header, const HansDecoding& job, Checksum pdf_checksum) {
  if (header.magic != kHansMagic) {
    FailDamaged("fixed starts with {}, not {}: it is not a HANS stream", header.magic, kHansMagic);
  }
  if (header.version != kHansVersion) {
    FailDamaged(
        "the stream has format version {}, and this Foothill reads version {}: it is damaged, "
        "or comes from a newer Foothill or another encoder",
        header.version, kHansVersion);
  }
  if (header.checksum != header.ComputeChecksum())
    FailDamaged("the header is damaged: its checksum is wrong");
  if (header.loops * kHansLoop != job.count || header.element_bytes != job.element_bytes) {
    FailDamaged("the stream holds {} elements of {} bytes, but out has {} of {} bytes",
                header.loops * kHansLoop, header.element_bytes, job.count, job.element_bytes);
  }
  if (header.reshuff != (job.reshuff ? 1 : 0)) {
    FailDamaged("reshuff is {}, but the stream was encoded with {}", job.reshuff, !job.reshuff);
  }
  if (header.pdf_checksum != pdf_checksum)
    FailDamaged("pdf is not the one that the stream was encoded with");
  if (!HasPossibleLayout(header, job.count))
    FailDamaged("the header is damaged: its fields are inconsistent");
}

void HansDecode(const HansDecoding& job, const Pdf& pdf) {
  const auto header = LoadAs<HansHeader>(job.fixed.data());
  CheckHansHeader(header, job, PdfChecksum(pdf));
  const BlockDecoder decoder(DeriveTable(HistogramOf(pdf), static_cast<Mode>(header.table_mode)));
  const HansPartition partition(job.count, static_cast<int>(header.cores));
  const std::vector<Extent> extents = FindBlocks(header, partition, job);
  const Stores stores = StoresFor(job.count * static_cast<int64_t>(job.element_bytes));

  ParallelFor(partition.blocks(), 1, [&](int64_t begin, int64_t end) {
    std::vector<uint8_t> scratch;
    for (int64_t number = begin; number < end; ++number) {
      const BlockPlace place = partition.Block(number);
      const auto first = static_cast<size_t>(place.first);
      const Destination to{job.elements + first * job.element_bytes,
                           job.mantissa + first * (job.element_bytes - 1), place.count,
                           job.element_bytes, stores};
      decoder.Decode(BytesAt(extents[static_cast<size_t>(number)], job, scratch),
                     static_cast<uint32_t>(number), to);
    }
  });
}

}  // namespace foothill::codec
