#include "aicore/sync/cross_flags.h"

#include <algorithm>

#include "base/text.h"

namespace foothill::aicore {
namespace {

// The channels below this one are those of barriers, signals and Matmul's requests.
constexpr int64_t kFirstFlagChannel = int64_t{1} << 48;

}  // namespace

std::vector<int64_t> CrossFlags::CoresOf(int64_t first_block, int64_t blocks, bool cubes) const {
  std::vector<int64_t> cores;
  for (int64_t core = layout_.CubeOf(first_block); core < layout_.CubeOf(first_block + blocks);
       ++core) {
    if (layout_.IsCube(core) == cubes) cores.push_back(core);
  }
  return cores;
}

CrossFlags::Circle& CrossFlags::CircleFor(int64_t core, int64_t mode, int64_t id) {
  const bool is_cube = layout_.IsCube(core);
  const int64_t block = mode == 0 ? 0 : layout_.BlockOf(core);
  const int64_t first = mode == 4 ? core
                        : is_cube ? layout_.CubeOf(block)
                                  : layout_.VectorOf(block, 0);
  const auto [found, is_new] = circles_.try_emplace({id, mode, first});
  Circle& circle = found->second;
  if (!is_new) return circle;
  circle.channel = kFirstFlagChannel + std::ssize(circles_);
  const int64_t blocks = mode == 0 ? layout_.Cores() / layout_.PerBlock() : 1;
  for (const int64_t sender : mode == 4 ? std::vector{core} : CoresOf(block, blocks, is_cube))
    circle.sets[sender] = 0;
  circle.receivers = CoresOf(block, blocks, mode <= 1 ? is_cube : !is_cube);
  if (mode == 4 && is_cube) {
    std::erase_if(circle.receivers,
                  [&](int64_t each) { return layout_.PlaceOf(each) != id / kCrossFlagIds; });
  }
  return circle;
}

BlockToken CrossFlags::Set(int64_t core, int64_t mode, int64_t id, const isa::Call& call) {
  Circle& circle = CircleFor(core, mode, id);
  const BlockToken token{circle.channel, circle.sets[core]++, /*everyone=*/false};
  circle.latest = {core, call};
  if (std::ranges::any_of(circle.sets,
                          [&](const auto& each) { return each.second <= circle.rounds; }))
    return token;
  ++circle.rounds;
  // In mode 4, the cube core knows the second vector core's flags by ids that are 16 higher.
  if (mode == 4) id = id % kCrossFlagIds + kCrossFlagIds * layout_.PlaceOf(core);
  for (const int64_t receiver : circle.receivers)
    inboxes_[{receiver, id}].push_back({token, circle.latest});
  return token;
}

std::optional<BlockToken> CrossFlags::Take(int64_t core, int64_t id) {
  const auto inbox = inboxes_.find({core, id});
  if (inbox == inboxes_.end() || inbox->second.empty()) return std::nullopt;
  const BlockToken token = inbox->second.front().token;
  inbox->second.pop_front();
  return token;
}

Fault CrossFlags::WhyNever(int64_t core, int64_t id) const {
  for (const auto& [key, circle] : circles_) {
    if (std::get<0>(key) != id || std::ranges::count(circle.receivers, core) == 0) continue;
    const auto [least, most] =
        std::ranges::minmax_element(circle.sets, {}, [](const auto& each) { return each.second; });
    if (least->second == most->second) continue;
    return {
        Kind::kDeadlock,
        fmt::format("waits for flag {}, which {} never sets", id, layout_.FullName(least->first)),
        Note{LocationOf(circle.latest.call.site), "another core sets it here"},
        std::get<1>(key) == 0 ? "in mode 0, every core of that kind must set the flag"
                              : "in this mode, both vector cores of a block must set the flag"};
  }
  return {Kind::kDeadlock,
          fmt::format("waits for flag {}, which no core is left to set", id),
          {},
          layout_.IsMixed() ? "each wait uses up one CrossCoreSetFlag with the same id"
                            : "each wait uses up one CrossCoreSetFlag with the same id; a flag "
                              "between cube and vector cores needs a mixed kernel type"};
}

void CrossFlags::ReportLeftSet(const std::string& kernel, Findings& findings) const {
  const auto report = [&](const Setting& setting, int64_t id, const std::string& what) {
    findings.Add({.kind = Kind::kFlag,
                  .severity = Severity::kWarning,
                  .where = LocationOf(setting.call.site),
                  .message = fmt::format("{} leaves flag {} set when the kernel ends: {}",
                                         setting.call.name, id, what),
                  .kernel = kernel,
                  .block = layout_.BlockOf(setting.core),
                  .core = layout_.NameInBlock(setting.core)},
                 {setting.core, INT64_MAX});
  };
  for (const auto& [key, inbox] : inboxes_) {
    if (inbox.empty()) continue;
    report(inbox.back().setting, key.second,
           fmt::format("{} lacks {}", layout_.FullName(key.first),
                       Counted(std::ssize(inbox), "wait")));
  }
  for (const auto& [key, circle] : circles_) {
    const auto [least, most] =
        std::ranges::minmax_element(circle.sets, {}, [](const auto& each) { return each.second; });
    if (least->second != most->second || circle.receivers.empty()) {
      report({most->first, circle.latest.call}, std::get<0>(key),
             circle.receivers.empty()
                 ? "the launch has no core of the other kind"
                 : fmt::format("{} sets it less often", layout_.FullName(least->first)));
    }
  }
}

}  // namespace foothill::aicore
