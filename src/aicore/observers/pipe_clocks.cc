#include "aicore/observers/pipe_clocks.h"

namespace foothill::checks {
namespace {

// The hardware has one bit for a flag, so more sets than this are a loop that never waits.
constexpr size_t kMostSignals = 64;

}  // namespace

void PipeClocks::Join(Clock& into, const Clock& other) {
  for (size_t i = 0; i < into.size(); ++i) into[i] = std::max(into[i], other[i]);
}

// Returns what is complete once the pipe has done all that it has been given.
PipeClocks::Clock PipeClocks::Completed(isa::Pipe pipe) const {
  Clock clock = clocks_[IndexOf(pipe)];
  Join(clock, clocks_[kIssuer]);
  clock[IndexOf(pipe)] = core_.step();
  if (pipe == isa::Pipe::kAll) clock.fill(core_.step());
  return clock;
}

void PipeClocks::On(const aicore::BlockBegan& /*event*/) {
  clocks_ = {};
  signals_.clear();
}

void PipeClocks::On(const aicore::PipeSignalled& signal) {
  Pending& pending = signals_[signal.token];
  if (signal.lasts) pending.sets.clear();
  if (pending.sets.size() == kMostSignals) pending.sets.erase(pending.sets.begin());
  pending.sets.push_back(Completed(signal.from));
  pending.lasts = signal.lasts;
}

void PipeClocks::On(const aicore::PipeWaited& wait) {
  Pending& pending = signals_[wait.token];
  if (pending.sets.empty()) return;
  Join(clocks_[IndexOf(wait.to)], pending.sets.front());
  if (!pending.lasts) pending.sets.erase(pending.sets.begin());
}

void PipeClocks::On(const aicore::PipeFenced& fence) {
  clocks_[IndexOf(fence.pipe)][IndexOf(fence.pipe)] = core_.step();
}

void PipeClocks::On(const aicore::PipesDrained& /*event*/) { clocks_[kIssuer].fill(core_.step()); }

}  // namespace foothill::checks
