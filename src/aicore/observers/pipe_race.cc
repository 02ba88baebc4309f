#include "aicore/observers/pipe_race.h"

#include <optional>
#include <utility>

namespace foothill::checks {
namespace {

// The scalar unit issues every instruction, so what it has waited for, all later ones have.
constexpr size_t kIssuer = 0;

// The hardware has one bit for a flag, so more sets than this are a loop that never waits.
constexpr size_t kMostSignals = 64;

}  // namespace

size_t PipeRace::IndexOf(isa::Pipe pipe) {
  return pipe == isa::Pipe::kAll
             ? kIssuer
             : static_cast<size_t>(std::ranges::find(kPipes, pipe) - kPipes.begin());
}

void PipeRace::Join(Clock& into, const Clock& other) {
  for (size_t i = 0; i < into.size(); ++i) into[i] = std::max(into[i], other[i]);
}

// Returns what is complete once the pipe has done all that it has been given.
PipeRace::Clock PipeRace::Completed(size_t pipe) const {
  Clock clock = clocks_[pipe];
  Join(clock, clocks_[kIssuer]);
  clock[pipe] = core_.step();
  return clock;
}

void PipeRace::On(const aicore::BlockBegan& /*event*/) {
  clocks_ = {};
  histories_ = {};
  signals_.clear();
  reported_step_ = 0;
}

void PipeRace::On(const aicore::PipeSignalled& signal) {
  Clock clock = Completed(IndexOf(signal.from));
  if (signal.from == isa::Pipe::kAll) clock.fill(core_.step());
  std::deque<Clock>& pending = signals_[signal.token];
  if (pending.size() == kMostSignals) pending.pop_front();
  pending.push_back(clock);
}

void PipeRace::On(const aicore::PipeWaited& wait) {
  std::deque<Clock>& pending = signals_[wait.token];
  if (pending.empty()) return;
  Join(clocks_[IndexOf(wait.to)], pending.front());
  pending.pop_front();
}

void PipeRace::On(const aicore::PipesDrained& /*event*/) { clocks_[kIssuer].fill(core_.step()); }

void PipeRace::On(const aicore::UbHandedOver& event) {
  for (auto& of_pipe : histories_) {
    for (History& history : of_pipe) history.stamps.Erase(event.range);
  }
}

void PipeRace::Compare(const aicore::UbAccessed& access, size_t other, aicore::Access earlier) {
  const size_t pipe = IndexOf(core_.pipe());
  const History& history = histories_[other][static_cast<size_t>(earlier)];
  const int64_t known = std::max(clocks_[pipe][other], clocks_[kIssuer][other]);
  if (history.last_step <= known) return;
  std::optional<std::pair<ByteRange, Stamp>> rival;
  history.stamps.ForEach(access.range, [&](ByteRange part, const Stamp& stamp) {
    if (stamp.step > known && (!rival || stamp.step > rival->second.step)) rival = {part, stamp};
  });
  if (!rival) return;
  // Ascend's compiler puts a flag before a scalar access that needs one.
  if (pipe == kIssuer) return Join(clocks_[kIssuer], Completed(other));
  if (std::exchange(reported_step_, core_.step()) == core_.step()) return;
  const auto& [bytes, stamp] = *rival;
  const std::string_view mine = aicore::NameOf(core_.pipe());
  const std::string_view theirs = aicore::NameOf(kPipes[other]);
  const bool wrote = earlier == aicore::Access::kWrite;
  core_.Report(
      Severity::kError,
      {Kind::kPipeRace,
       fmt::format("{} UB bytes {} to {} on pipe {}, while pipe {} may still be {} them; nothing "
                   "orders {}_{}",
                   access.access == aicore::Access::kWrite ? "writes" : "reads", bytes.begin,
                   bytes.end, mine, theirs, wrote ? "writing" : "reading", theirs, mine),
       Note{aicore::LocationOf(stamp.call.site),
            fmt::format("{} {} them here", stamp.call.name, wrote ? "writes" : "reads")}});
}

void PipeRace::On(const aicore::UbAccessed& access) {
  const size_t pipe = IndexOf(core_.pipe());
  for (size_t other = kIssuer + 1; other < kPipes.size(); ++other) {
    if (other == pipe) continue;
    Compare(access, other, aicore::Access::kWrite);
    if (access.access == aicore::Access::kWrite) Compare(access, other, aicore::Access::kRead);
  }
  if (pipe == kIssuer) return;
  History& history = histories_[pipe][static_cast<size_t>(access.access)];
  history.stamps.Assign(access.range, {core_.step(), core_.call()});
  history.last_step = core_.step();
}

}  // namespace foothill::checks
