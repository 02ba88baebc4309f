#include "aicore/observers/flag_use.h"

namespace foothill::checks {
namespace {

std::string FlagName(const aicore::FlagUsed& flag) {
  return fmt::format("{}_{} with id {}", aicore::NameOf(flag.from), aicore::NameOf(flag.to),
                     flag.id);
}

}  // namespace

void FlagUse::On(const aicore::FlagUsed& flag) {
  if (!flag.is_set) return;
  const LastSet set{flag, core_.call(), core_.step()};
  LastSet& last = sets_.try_emplace(flag.token, set).first->second;
  // With work on the pipe between them, the second set comes after the first one's wait has begun.
  const bool is_twice = core_.state().flags[static_cast<size_t>(flag.token)] > 1 &&
                        last_work_[static_cast<size_t>(flag.from)] < last.step;
  if (flag.from == flag.to) {
    core_.Report(
        Severity::kWarning,
        {Kind::kFlag,
         fmt::format("sets {}, from a pipe to itself, which can hang a core", FlagName(flag)),
         {},
         "order a pipe's own work with PipeBarrier"});
  } else if (is_twice) {
    core_.Report(Severity::kWarning,
                 {Kind::kFlag,
                  fmt::format("sets {} again, with no wait and no work in between", FlagName(flag)),
                  Note{aicore::LocationOf(last.call.site), "it was set here"}});
  }
  last = set;
}

void FlagUse::On(const aicore::BlockEnded& end) {
  for (const auto& [token, last] : sets_) {
    if (!end.is_finished || core_.state().flags[static_cast<size_t>(token)] == 0) continue;
    core_.ReportAt(last.call, Severity::kWarning,
                   {Kind::kFlag,
                    fmt::format("leaves {} set at the kernel's end, where the next kernel finds it",
                                FlagName(last.flag))});
  }
  sets_.clear();
  last_work_ = {};
}

}  // namespace foothill::checks
