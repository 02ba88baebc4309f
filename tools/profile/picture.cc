// A kernel's profile, for a terminal.
#include <fmt/format.h>

#include "base/report.h"
#include "base/text.h"
#include "profile/kernel_profile.h"

namespace foothill::watch {
namespace {

constexpr int64_t kMapWidth = 64;
constexpr int64_t kBarWidth = 20;
constexpr size_t kMostRows = 12;
constexpr size_t kBusiestLines = 8;

std::string ShortPlace(const std::string& file, int line) {
  return PlaceText({file.substr(file.rfind('/') + 1), line});
}

std::string Bar(int64_t value, int64_t most) {
  const int64_t filled = most == 0 ? 0 : (value * kBarWidth + most - 1) / most;
  std::string bar;
  for (int64_t i = 0; i < kBarWidth; ++i) bar += i < filled ? "█" : "·";
  return bar;
}

std::string Share(int64_t part, int64_t whole) {
  return fmt::format("{:.1f}%", 100.0 * static_cast<double>(part) / static_cast<double>(whole));
}

std::string MemoryMap(const MemoryUse& memory) {
  std::string map(kMapWidth, '.');
  std::string legend;
  int64_t drawn = 0;  // a small buffer still gets a cell, which may push the next ones along
  for (size_t i = 0; i < memory.buffers.size(); ++i) {
    const BufferUse& buffer = memory.buffers[i];
    const char letter = static_cast<char>('A' + i % 26);
    const bool follows = i > 0 && buffer.address > memory.buffers[i - 1].address;
    const int64_t first = std::min(
        std::max(buffer.address * kMapWidth / memory.bytes, follows ? drawn : 0), kMapWidth - 1);
    drawn = std::clamp((buffer.address + buffer.bytes) * kMapWidth / memory.bytes, first + 1,
                       kMapWidth);
    std::fill(map.begin() + first, map.begin() + drawn, letter);
    if (i >= 26) continue;
    legend +=
        fmt::format("    {} {:>7} {:>12}  {}  {}\n", letter, fmt::format("@{}", buffer.address),
                    fmt::format("{} x {}", buffer.buffers, buffer.bytes / buffer.buffers),
                    ShortPlace(buffer.file, buffer.line), SourceLine({buffer.file, buffer.line}));
  }
  if (memory.buffers.size() > 26)
    legend += fmt::format("    and {} more\n", memory.buffers.size() - 26);
  return fmt::format("  {}: {} of {} bytes ({})\n    [{}]\n{}", Printable(memory.name),
                     memory.Used(), memory.bytes, Share(memory.Used(), memory.bytes), map, legend);
}

// Where each row starts: at every change, or evenly if there are too many of those.
std::vector<size_t> RowStarts(const std::vector<BlockCounts>& blocks) {
  std::vector<size_t> starts;
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (i == 0 || blocks[i] != blocks[i - 1]) starts.push_back(i);
  }
  if (starts.size() > kMostRows) {
    starts.resize(kMostRows);
    for (size_t row = 0; row < kMostRows; ++row) starts[row] = row * blocks.size() / kMostRows;
  }
  starts.push_back(blocks.size());
  return starts;
}

std::string BlockBars(const KernelProfile& profile) {
  const bool multiplies = profile.Total(&LineCounts::products) > 0;
  const auto most_in = [&](size_t begin, size_t end) {
    std::pair<int64_t, int64_t> most;
    for (const BlockCounts& block : std::span(profile.blocks).subspan(begin, end - begin)) {
      most = {std::max(most.first, block.bytes_in + block.bytes_out),
              std::max(most.second, multiplies ? block.products : block.lanes)};
    }
    return most;
  };
  const auto [most_bytes, most_lanes] = most_in(0, profile.blocks.size());
  std::string text =
      fmt::format("  {:<15}{:<33}{}\n", "Blocks", "GM bytes of the busiest",
                  multiplies ? "cube products of the busiest" : "vector lanes of the busiest");
  const std::vector<size_t> starts = RowStarts(profile.blocks);
  for (size_t row = 0; row + 1 < starts.size(); ++row) {
    const auto [bytes, lanes] = most_in(starts[row], starts[row + 1]);
    const size_t last = starts[row + 1] - 1;
    text += fmt::format(
        "    {:<13}{} {:<12}{} {}\n",
        starts[row] == last ? std::to_string(last) : fmt::format("{}-{}", starts[row], last),
        Bar(bytes, most_bytes), bytes, Bar(lanes, most_lanes), lanes);
  }
  return text;
}

std::string BusiestLines(const KernelProfile& profile) {
  std::vector<LineCounts> lines = profile.lines;
  std::ranges::stable_sort(lines, std::greater(), &LineCounts::us);
  lines.resize(std::min(lines.size(), kBusiestLines));
  std::string text = fmt::format("  {:<38}{:>10}{:>10}{:>13}{:>13}{:>8}\n", "Busiest lines",
                                 "est. time", "calls", "GM bytes", "lanes", "used");
  for (const LineCounts& line : lines) {
    const auto shown = [](int64_t count) { return count == 0 ? "-" : std::to_string(count); };
    // A line of the cube unit has its products in the place of lanes.
    const int64_t used = line.lanes + line.products;
    const int64_t capacity = line.lane_capacity + line.product_capacity;
    text += fmt::format("    {:<36}{:>10}{:>10}{:>13}{:>13}{:>8}\n",
                        ShortPlace(line.file, line.line) + "  " + Printable(line.instruction),
                        TimeText(line.us / static_cast<double>(profile.launches)),
                        shown(line.calls), shown(line.bytes_in + line.bytes_out), shown(used),
                        capacity == 0 ? "-" : Share(used, capacity));
  }
  return text;
}

}  // namespace

std::string Picture(const KernelProfile& profile) {
  std::string text = fmt::format(
      "{}: {} launch{} of {} on {}, which has {}\n", Printable(profile.kernel), profile.launches,
      profile.launches == 1 ? "" : "es", Counted(std::ssize(profile.blocks), "block"),
      Printable(profile.soc), Counted(profile.cores, profile.CoreNoun()));
  if (profile.cube_cores_each > 0 && profile.vector_cores_each > 0)
    text += fmt::format("  Each block is a cube core and {}\n",
                        Counted(profile.vector_cores_each, "vector core"));
  text += Picture(profile.estimate, profile.launches);
  if (profile.vector_cores_each > 0) text += MemoryMap(profile.ub);
  for (const MemoryUse& memory : profile.cube_memories) text += MemoryMap(memory);
  text += BlockBars(profile);
  text += fmt::format("  GM: {} bytes in, {} out", profile.Total(&LineCounts::bytes_in),
                      profile.Total(&LineCounts::bytes_out));
  if (const int64_t capacity = profile.Total(&LineCounts::lane_capacity); capacity > 0) {
    const int64_t lanes = profile.Total(&LineCounts::lanes);
    text +=
        fmt::format(". Vector lanes used: {} of {} ({})", lanes, capacity, Share(lanes, capacity));
  }
  if (const int64_t capacity = profile.Total(&LineCounts::product_capacity); capacity > 0) {
    const int64_t products = profile.Total(&LineCounts::products);
    text += fmt::format("\n  Cube products used: {} of {} in whole fractals ({})", products,
                        capacity, Share(products, capacity));
  }
  text += "\n" + (profile.lines.empty() ? "" : BusiestLines(profile));
  for (const Advice& advice : AdviceFor(profile)) {
    text += fmt::format(
        "  advice: {}{}\n",
        advice.where.line == 0 ? "" : ShortPlace(advice.where.file, advice.where.line) + ": ",
        Printable(advice.text));
  }
  return text;
}

}  // namespace foothill::watch
