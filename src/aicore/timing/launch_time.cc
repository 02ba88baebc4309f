#include "aicore/timing/launch_time.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace foothill::timing {
namespace {

constexpr size_t kMostSlices = 200'000;  // in one launch
constexpr size_t kReleasesKept = 1024;   // in one channel
constexpr size_t kPictureColumns = 48;

bool ReachesGm(isa::Pipe pipe) {
  return pipe == isa::Pipe::kMte2 || pipe == isa::Pipe::kMte3 || pipe == isa::Pipe::kFix;
}

// Cores queue for GM more and more as they near its limit, so the two bounds meet in a curve.
double Together(double core_us, double gm_us) {
  constexpr double kSharpness = 4;
  return std::pow(std::pow(core_us, kSharpness) + std::pow(gm_us, kSharpness), 1 / kSharpness);
}

// Costs are rounded so that sums are exact, and so do not depend on the order in which cores end.
double Whole(double cycles) { return std::round(cycles); }

}  // namespace

LaunchTime::LaunchTime(const aicore::Kernel& kernel, bool keeps_slices)
    : layout_(kernel.type, kernel.blocks, *kernel.soc),
      chip_(ChipOf(*kernel.soc)),
      keeps_slices_(keeps_slices),
      blocks_(static_cast<size_t>(kernel.blocks)) {}

// A later block's start is not known until the end, so only those that start the launch are traced.
size_t LaunchTime::MostSlicesOf(int64_t core) const {
  if (!keeps_slices_ || layout_.BlockOf(core) >= layout_.BlocksAtOnce()) return 0;
  return kMostSlices / static_cast<size_t>(
                           std::min(layout_.Cores(), layout_.BlocksAtOnce() * layout_.PerBlock()));
}

Footprint& LaunchTime::FootprintOf(const Region& region) {
  const std::lock_guard lock(mutex_);
  return footprints_.try_emplace(region.begin, region.padded_size).first->second;
}

void LaunchTime::Release(const aicore::BlockToken& token, const Times& time) {
  const std::lock_guard lock(mutex_);
  std::map<int64_t, Times>& channel = releases_[token.channel];
  channel[token.sequence].Reach(time);
  if (channel.size() > kReleasesKept) channel.erase(channel.begin());
}

Times LaunchTime::ReleaseTime(const aicore::BlockToken& token) {
  const std::lock_guard lock(mutex_);
  const std::map<int64_t, Times>& channel = releases_[token.channel];
  const auto found = channel.find(token.sequence);
  return found == channel.end() ? Times() : found->second;
}

void LaunchTime::Add(int64_t core, CoreTime time) {
  const bool is_cube = layout_.UnitsOf(core) == aicore::Units::kCube;
  const std::lock_guard lock(mutex_);
  BlockTime& block = blocks_[static_cast<size_t>(layout_.BlockOf(core))];
  // A block's servers are one cube core, which takes their requests in turn.
  block.serving += time.serving;
  block.end.Reach(time.end);
  for (size_t pipe = 0; pipe < aicore::kPipeNumbers; ++pipe) {
    double& busy = block.busy[is_cube][pipe];
    const double own = Whole(time.pipes[pipe].busy());
    busy = is_cube ? busy + own : std::max(busy, own);
  }
  std::optional<Slowest>& slowest = slowest_[is_cube];
  if (!slowest || std::pair(time.end.of[kAsItIs], -core) > std::pair(slowest->end, -slowest->core))
    slowest = Slowest{core, time.end.of[kAsItIs], time.pipes};
  for (const auto& [place, line] : time.lines) {
    LineTime& total = lines_[place];
    total.is_on_cube = total.is_on_cube || is_cube;
    total.conflict_cycles += Whole(line.conflict_cycles);
    for (size_t pipe = 0; pipe < aicore::kPipeNumbers; ++pipe)
      total.cycles[pipe] += Whole(line.cycles[pipe]);
  }
  if (!time.slices.empty()) slices_[core] = std::move(time.slices);
  gm_bytes_ += time.gm_bytes;
}

// Each block goes to the cores that are free first.
LaunchTime::Turns LaunchTime::LongestTurns(Variant variant) const {
  std::vector<Turns> all(static_cast<size_t>(layout_.BlocksAtOnce()));
  for (const BlockTime& block : blocks_) {
    Turns& turns = *std::ranges::min_element(all, {}, &Turns::cycles);
    turns.cycles += std::max(block.end.of[variant], block.serving.of[variant]);
    for (size_t kind = 0; kind < turns.busy.size(); ++kind)
      std::ranges::transform(turns.busy[kind], block.busy[kind], turns.busy[kind].begin(),
                             std::plus());
  }
  return std::ranges::max(all, {}, &Turns::cycles);
}

double LaunchTime::GmUs() const {
  int64_t hbm_bytes = 0;
  for (const auto& [begin, footprint] : footprints_) hbm_bytes += footprint.HbmBytes();
  return std::max(static_cast<double>(hbm_bytes) / chip_.hbm_bytes_per_us,
                  static_cast<double>(gm_bytes_) / chip_.l2_bytes_per_us);
}

nlohmann::json LaunchTime::PipesJson(const Busy& busy, double stretch, double total_us) const {
  double end = 0;
  for (const std::optional<Slowest>& slowest : slowest_)
    end = std::max(end, slowest ? slowest->end : 0);
  std::vector<isa::Pipe> shown(aicore::kWorkingPipes.begin(), aicore::kWorkingPipes.end());
  shown.push_back(isa::Pipe::kScalar);
  nlohmann::json pipes = nlohmann::json::array();
  for (const bool is_cube : {true, false}) {
    const std::optional<Slowest>& slowest = slowest_[is_cube];
    for (const isa::Pipe pipe : shown) {
      const auto index = static_cast<size_t>(pipe);
      if (!slowest || busy[is_cube][index] == 0) continue;
      const double us =
          busy[is_cube][index] / chip_.cycles_per_us * (ReachesGm(pipe) ? stretch : 1);
      pipes.push_back({{"core", is_cube ? "cube" : "vector"},
                       {"pipe", aicore::NameOf(pipe)},
                       {"busy_us", std::min(us, total_us)},
                       {"activity", slowest->pipes[index].Shares(end, kPictureColumns)}});
    }
  }
  return pipes;
}

// A line's time is that of its busiest pipe, on an average core among those that run at once.
nlohmann::json LaunchTime::LinesJson(double stretch) const {
  const int64_t at_once = std::min(std::ssize(blocks_), layout_.BlocksAtOnce());
  nlohmann::json lines = nlohmann::json::array();
  for (const auto& [place, line] : lines_) {
    const auto& [file, number, instruction] = place;
    const double per_us = chip_.cycles_per_us *
                          static_cast<double>(at_once * (line.is_on_cube ? 1 : layout_.vectors()));
    double busiest = 0;
    for (size_t pipe = 0; pipe < aicore::kPipeNumbers; ++pipe)
      busiest = std::max(
          busiest, line.cycles[pipe] * (ReachesGm(static_cast<isa::Pipe>(pipe)) ? stretch : 1));
    lines.push_back({{"file", file},
                     {"line", number},
                     {"instruction", instruction},
                     {"us", busiest / per_us},
                     {"conflict_us", line.conflict_cycles / per_us}});
  }
  return lines;
}

nlohmann::json LaunchTime::SlicesJson() const {
  nlohmann::json cores = nlohmann::json::array();
  for (const auto& [core, slices] : slices_) {
    nlohmann::json list = nlohmann::json::array();
    for (const Slice& slice : slices) {
      list.push_back({slice.call.name, slice.call.site.file, slice.call.site.line,
                      aicore::NameOf(slice.pipe), slice.begin / chip_.cycles_per_us,
                      slice.end / chip_.cycles_per_us});
    }
    std::string name = layout_.FullName(core);
    if (layout_.IsServer(core)) name += ", for " + layout_.NameInBlock(core - layout_.Cores());
    cores.push_back({{"name", name},
                     {"is_cut", slices.size() == MostSlicesOf(core)},
                     {"slices", std::move(list)}});
  }
  return cores;
}

nlohmann::json LaunchTime::Json() const {
  const double gm_us = GmUs();
  const auto total = [&](double cycles) {
    return kLaunchUs + Together(cycles / chip_.cycles_per_us, gm_us);
  };
  const auto total_with = [&](Variant variant) { return total(LongestTurns(variant).cycles); };
  const Turns turns = LongestTurns(kAsItIs);
  const double core_us = turns.cycles / chip_.cycles_per_us;
  const double running_us = Together(core_us, gm_us);

  // The pipes that reach GM are the ones that wait for it.
  double busiest = 0;
  for (const isa::Pipe pipe : aicore::kWorkingPipes) {
    for (const auto& of_kind : turns.busy)
      busiest = std::max(busiest, ReachesGm(pipe) ? of_kind[static_cast<size_t>(pipe)] : 0);
  }
  const double stretch =
      busiest == 0 ? 1 : 1 + (running_us - core_us) * chip_.cycles_per_us / busiest;

  double all_cycles = 0;
  for (const BlockTime& block : blocks_)
    all_cycles += std::max(block.end.of[kAsItIs], block.serving.of[kAsItIs]);
  return {{"us", kLaunchUs + running_us},
          {"launch_us", kLaunchUs},
          {"gm_us", gm_us},
          {"us_after",
           {{"idle-cores", total(all_cycles / static_cast<double>(layout_.BlocksAtOnce()))},
            {"single-buffer", total_with(kTwoBuffers)},
            {"bank-conflict", total_with(kNoBankConflicts)},
            {"tiny-copies", total_with(kLargeCopies)},
            {"scalar-loop", total_with(kNoScalarGm)}}},
          {"pipes", PipesJson(turns.busy, stretch, running_us)},
          {"lines", LinesJson(stretch)},
          {"trace", SlicesJson()}};
}

}  // namespace foothill::timing
