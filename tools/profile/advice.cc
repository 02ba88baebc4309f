#include <fmt/format.h>

#include "base/text.h"
#include "profile/kernel_profile.h"

namespace foothill::watch {
namespace {

constexpr int64_t kTinyRowBytes = 256;
constexpr int64_t kLoopCalls = 16;  // in one block: fewer may be its set-up or its tail
constexpr int64_t kSplittableBytes =
    2048;  // a block's traffic, below which a second core is no use

void AdviseOnCores(const KernelProfile& profile, std::vector<Advice>& advice) {
  const int64_t busy =
      std::ssize(profile.blocks) - std::ranges::count(profile.blocks, BlockCounts{});
  int64_t most = 0;
  for (const BlockCounts& block : profile.blocks)
    most = std::max(most, (block.bytes_in + block.bytes_out) / profile.launches);
  if (busy >= profile.cores || most < kSplittableBytes) return;
  const int64_t empty = std::ssize(profile.blocks) - busy;
  advice.push_back(
      {"idle-cores",
       {},
       fmt::format(
           "{} of {} {}s have no work{}, while a block moves up to {} bytes", profile.cores - busy,
           profile.cores, profile.CoreNoun(),
           empty == 0 ? "" : fmt::format(" ({} launched with none)", Counted(empty, "block")),
           most)});
}

void AdviseOnBuffers(const MemoryUse& memory, std::vector<Advice>& advice) {
  int64_t spare = memory.bytes - memory.Used();
  for (const BufferUse& buffer : memory.buffers) {
    if (!buffer.is_queue || buffer.buffers > 1 || buffer.copies < 2 || buffer.bytes > spare)
      continue;
    advice.push_back({"single-buffer",
                      {buffer.file, buffer.line},
                      fmt::format("a block makes {} copies through this one buffer, so copying and "
                                  "computing take turns; a second needs {} of the {} bytes left",
                                  buffer.copies, buffer.bytes, spare)});
    spare -= buffer.bytes;
  }
}

void AdviseOnLines(const KernelProfile& profile, std::vector<Advice>& advice) {
  const int64_t busy = std::max<int64_t>(
      std::ssize(profile.blocks) - std::ranges::count(profile.blocks, BlockCounts{}), 1);
  for (const LineCounts& line : profile.lines) {
    if (line.calls < kLoopCalls * busy * profile.launches) continue;
    const int64_t each = (line.bytes_in + line.bytes_out) / line.calls;
    if (line.scalar_accesses > 0) {
      advice.push_back(
          {"scalar-loop",
           {line.file, line.line},
           fmt::format("{} goes to GM {} times, for {} bytes each; copy a tile to the UB instead",
                       line.instruction, line.calls, each)});
    } else if (line.rows > 0 && each < kTinyRowBytes) {
      advice.push_back({"tiny-copies",
                        {line.file, line.line},
                        fmt::format("{} runs {} times, for {} bytes on average; copy more at once",
                                    line.instruction, line.calls, each)});
    }
  }
}

// Nearly every kernel has some conflicts, so they are named only where they cost time.
void AdviseOnBanks(const KernelProfile& profile, std::vector<Advice>& advice) {
  constexpr double kLeastGain = 1.1;
  if (profile.lines.empty() || profile.estimate.Gain("bank-conflict") < kLeastGain) return;
  const LineCounts& worst = *std::ranges::max_element(profile.lines, {}, &LineCounts::conflict_us);
  advice.push_back(
      {"bank-conflict",
       {worst.file, worst.line},
       fmt::format("{} reads one group of UB banks twice at once; start its sources an odd "
                   "multiple of 256 bytes apart, and keep block strides odd",
                   worst.instruction)});
}

std::string GainText(const Advice& advice) {
  const std::map<std::string_view, std::string_view> changes = {{"idle-cores", "all cores"},
                                                                {"single-buffer", "two buffers"},
                                                                {"scalar-loop", "tiles"},
                                                                {"tiny-copies", "large copies"},
                                                                {"bank-conflict", "no conflicts"}};
  return fmt::format(
      " ({}: {})", changes.at(advice.kind),
      advice.gain < 1.05 ? "little gain" : fmt::format("about {:.1f}x", advice.gain));
}

}  // namespace

std::vector<Advice> AdviceFor(const KernelProfile& profile) {
  std::vector<Advice> advice;
  AdviseOnCores(profile, advice);
  AdviseOnBuffers(profile.ub, advice);
  for (const MemoryUse& memory : profile.cube_memories) AdviseOnBuffers(memory, advice);
  AdviseOnLines(profile, advice);
  AdviseOnBanks(profile, advice);
  for (Advice& each : advice) {
    each.gain = profile.estimate.Gain(each.kind);
    each.text += GainText(each);
  }
  return advice;
}

}  // namespace foothill::watch
