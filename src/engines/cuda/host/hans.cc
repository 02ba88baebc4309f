#include "engines/cuda/host/hans.h"

#include "base/error.h"
#include "codec/hans.h"

namespace foothill::gpu {
namespace {

constexpr size_t kWorkspaceAlignment = 256;

// For any number of cores, each of which can end in a short block.
uint32_t MostBlocks(int64_t count) {
  return static_cast<uint32_t>(count / static_cast<int64_t>(codec::kBlockElements) +
                               codec::HansCores(count, codec::kHansMaxCores));
}

size_t BooksBytes(int64_t count) {
  return RoundUp(sizeof(HansState) + MostBlocks(count) * sizeof(HansBlock), kWorkspaceAlignment);
}

void ShareOut(uint8_t* workspace, HansJob& job) {
  workspace += -AddressOf(workspace) % kWorkspaceAlignment;
  job.state = reinterpret_cast<HansState*>(workspace);
  job.blocks = reinterpret_cast<HansBlock*>(workspace + sizeof(HansState));
  job.room = workspace + BooksBytes(job.count);
}

void ThrowIfDamaged(const HansReport& report, const HansJob& job) {
  const auto [kind, block, bytes] = report.fault;
  codec::HansDecoding expected;
  expected.count = job.count;
  expected.element_bytes = static_cast<size_t>(job.element_bytes);
  expected.reshuff = job.reshuff;
  codec::CheckHansHeader(report.header, expected, report.pdf_checksum);
  if (kind == HansFault::kFixedIsShort || kind == HansFault::kVarIsShort) {
    const bool is_fixed = kind == HansFault::kFixedIsShort;
    FailDamaged("{} has {} bytes, but block {} needs it to have {}", is_fixed ? "fixed" : "var",
                is_fixed ? job.fixed_bytes : job.var_bytes, block, bytes);
  }
  if (kind == HansFault::kBlockSize) {
    const codec::HansPartition partition(job.count, static_cast<int>(report.header.cores));
    FailDamaged("block {} is damaged: it claims {} bytes for {} symbols", block, bytes,
                partition.Block(block).count);
  }
  if (kind != HansFault::kNone)
    FailDamaged("the stream is damaged: its blocks do not add up to the header's sizes");
  if (report.damage == kNoDamagedBlock) return;
  const auto damage = static_cast<BlockDamage>(report.damage % 4);
  FailDamaged("block {} is damaged: {}", report.damage / 4,
              damage == BlockDamage::kHeader     ? "its header is inconsistent"
              : damage == BlockDamage::kChecksum ? "its checksum is wrong"
                                                 : "a stream does not end as it began");
}

}  // namespace

uint64_t HansDecodeWorkspaceBytes(int64_t count) { return kWorkspaceAlignment + BooksBytes(count); }

uint64_t HansEncodeWorkspaceBytes(int64_t count) {
  return HansDecodeWorkspaceBytes(count) + static_cast<uint64_t>(count);
}

void HansEncode(Queue& queue, HansJob job, uint8_t* workspace) {
  // Enough to fill the largest GPUs, and that none counts past 32 bits.
  constexpr int64_t kMostCountingBlocks = 512;
  ShareOut(workspace, job);
  if (job.statistic) {
    queue.Fill(reinterpret_cast<uint8_t*>(job.state) + offsetof(HansState, counts), 0,
               sizeof job.state->counts);
    const int64_t counting = std::min(job.count / codec::kHansLeastPerCore, kMostCountingBlocks);
    queue.Launch("HansCount", static_cast<uint32_t>(counting), job);
  }
  const auto blocks = static_cast<uint32_t>(codec::HansPartition(job.count, job.cores).blocks());
  queue.Launch("HansChooseTable", 1, job);
  queue.Launch("HansEncodeBlocks", blocks, job);
  queue.Launch("HansPlaceBlocks", 1, job);
  queue.Launch("HansPackBlocks", blocks, job);
}

void HansDecode(Queue& queue, HansJob job, uint8_t* workspace) {
  static_assert(sizeof(HansReport) <= Queue::kMostReportBytes);
  ShareOut(workspace, job);
  queue.Launch("HansOpen", 1, job);
  queue.Launch("HansDecodeBlocks", MostBlocks(job.count), job);
  queue.Report(reinterpret_cast<uint8_t*>(job.state) + offsetof(HansState, report),
               sizeof(HansReport),
               [job](const void* report) { ThrowIfDamaged(LoadAs<HansReport>(report), job); });
}

}  // namespace foothill::gpu
