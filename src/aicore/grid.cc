#include "aicore/grid.h"

#include <algorithm>
#include <cstdio>
#include <thread>

#include "aicore/core.h"
#include "base/error.h"
#include "base/float_environment.h"
#include "base/journal.h"
#include "base/settings.h"
#include "runtime/stop_request.h"
#include "simd/parallel.h"

namespace foothill::aicore {

Grid::Grid(const Kernel& kernel, Findings& findings, Equip equip)
    : kernel_(kernel),
      layout_(kernel.type, kernel.blocks, *kernel.soc),
      findings_(findings),
      equip_(std::move(equip)),
      most_running_(
          std::min<int64_t>({UsableThreads(), layout_.Cores(), kernel.soc->vector_cores})),
      stop_(stop_request),
      cross_flags_(layout_) {}

void Grid::Run() {
  ParallelFor(most_running_, 1, [this](int64_t /*begin*/, int64_t /*end*/) {
    Lock lock(mutex_);
    const std::optional<int64_t> number = Start();
    lock.unlock();
    Work(number);
  });
  Lock lock(mutex_);
  helpers_done_.wait(lock, [this] { return helpers_ == 0; });
  if (trouble_ == nullptr && !IsStopping()) {
    if (!any_stopped_) cross_flags_.ReportLeftSet(kernel_.name, findings_);
    return;
  }
  findings_.PublishUnfinished();
  RecordCutShort(kernel_.name);
  if (trouble_) std::rethrow_exception(trouble_);
  Fail(ACL_ERROR_RT_AICORE_EXCEPTION, "it was stopped before it had finished");
}

void Grid::Work(std::optional<int64_t> number) noexcept {
  std::unique_ptr<Core> core;
  while (number) {
    bool stopped = true;
    try {
      if (core == nullptr) core = std::make_unique<Core>(*this);
      stopped = !core->Run(*number);
    } catch (...) {
      core = nullptr;
      const Lock lock(mutex_);
      trouble_ = std::current_exception();
      next_core_ = layout_.Cores();
    }
    number = Finish(*number, stopped);
  }
}

// As on the NPU, no more blocks are under way than there are cores for.
bool Grid::HasRoomToStart() const {
  return next_core_ < layout_.Cores() &&
         (next_core_ % layout_.PerBlock() != 0 || std::ssize(unfinished_) < layout_.BlocksAtOnce());
}

std::optional<int64_t> Grid::Start() {
  if (running_ >= most_running_ || !HasRoomToStart() || IsStopping()) return std::nullopt;
  live_.insert(next_core_);
  unfinished_.try_emplace(layout_.BlockOf(next_core_), layout_.PerBlock());
  ++running_;
  return next_core_++;
}

void Grid::StartHelper() {
  const std::optional<int64_t> number = Start();
  if (!number) return;
  try {
    std::thread([this, number] {
      const DefaultFloatEnvironment environment;
      Work(number);
      const Lock lock(mutex_);
      if (--helpers_ == 0) helpers_done_.notify_all();
    }).detach();
    ++helpers_;
  } catch (const std::system_error&) {
    trouble_ = std::current_exception();
    any_stopped_ = true;
    next_core_ = layout_.Cores();
    live_.erase(*number);
    --running_;
  }
}

std::optional<int64_t> Grid::Finish(int64_t number, bool stopped) {
  const Lock lock(mutex_);
  any_stopped_ = any_stopped_ || stopped;
  live_.erase(number);
  if (--unfinished_[layout_.BlockOf(number)] == 0) unfinished_.erase(layout_.BlockOf(number));
  --running_;
  if (!waiters_.empty() || !last_polls_.empty()) {
    last_polls_.erase(number);
    last_progress_ = Clock::now();
  }
  FlushOutput();
  Wake(/*pollers=*/false);
  const std::optional<int64_t> next = Start();
  Wake(/*pollers=*/true);
  FailIfStuck();
  return next;
}

void Grid::Wake(bool pollers) {
  for (auto at = waiters_.begin(); at != waiters_.end() && running_ < most_running_;) {
    Waiter& waiter = **at;
    if (waiter.pass ? !waiter.pass() : !pollers) {
      ++at;
      continue;
    }
    waiter.state = Waiter::State::kPassed;
    waiter.wake.notify_one();
    ++running_;
    at = waiters_.erase(at);
  }
}

void Grid::FailIfStuck() {
  if (running_ > 0) return;
  // This is decided now, since the blocks that are released will stop too.
  stuck_on_stopped_ = any_stopped_ || IsStopping();
  for (Waiter* waiter : waiters_) {
    waiter->state = Waiter::State::kStuck;
    waiter->wake.notify_one();
    ++running_;
  }
  waiters_.clear();
}

// Gives up this core's turn: to cores that can go on, then to new ones, and last to pollers.
bool Grid::Wait(Lock& lock, std::function<bool()> pass) {
  Waiter waiter{std::move(pass)};
  waiters_.push_back(&waiter);
  --running_;
  Wake(/*pollers=*/false);
  StartHelper();
  Wake(/*pollers=*/true);
  FailIfStuck();
  waiter.wake.wait(lock, [&] { return waiter.state != Waiter::State::kWaiting; });
  if (waiter.state == Waiter::State::kStuck && stuck_on_stopped_) throw Abandoned{};
  return waiter.state == Waiter::State::kPassed;
}

void Grid::SyncAll(const Core& core, int64_t count) {
  const int64_t peers = layout_.PeersOf(core.number());
  const char* noun = peers == 1 ? "blocks" : "vector cores";
  if (count == 0) count = kernel_.blocks * peers;
  if (count < 0 || count > kernel_.blocks * peers) {
    Stop(Kind::kDeadlock, "waits for {} {}, but the launch has {}", count, noun,
         kernel_.blocks * peers);
  }
  Meet(core, layout_.IsCube(core.number()) ? Units::kCube : Units::kVector, count);
}

void Grid::SyncAllCores(const Core& core) {
  layout_.IsMixed() ? Meet(core, Units::kBoth, layout_.Cores()) : SyncAll(core, 0);
}

void Grid::OpenIfFull(Barrier& barrier, Units units, int64_t count) const {
  if (barrier.arrived > 0 && barrier.arrived + (units == Units::kBoth ? retired_ : 0) == count)
    barrier = {.arrived = 0, .generation = barrier.generation + 1};
}

void Grid::Retire() {
  const Lock lock(mutex_);
  ++retired_;
  OpenIfFull(barriers_[{Units::kBoth, layout_.Cores()}], Units::kBoth, layout_.Cores());
}

void Grid::Meet(const Core& core, Units units, int64_t count) {
  const int64_t each = units == Units::kBoth ? layout_.PerBlock() : layout_.PeersOf(core.number());
  const char* noun = layout_.IsMixed() ? "cores" : "blocks";
  if (count > layout_.BlocksAtOnce() * each) {
    throw Fault{Kind::kDeadlock,
                fmt::format("waits for {} {}, but {} runs only {} at once", count, noun,
                            kernel_.soc->name, layout_.BlocksAtOnce() * each),
                {},
                layout_.UsesCube() ? "launch no more blocks than GetCoreNumAic gives"
                                   : "launch no more blocks than GetCoreNumAiv gives"};
  }
  Lock lock(mutex_);
  Barrier& barrier = barriers_[{units, count}];
  const BlockToken token{-4 * count - static_cast<int64_t>(units), barrier.generation,
                         count == layout_.Cores() && !(kernel_.serves_matmul && layout_.IsMixed())};
  core.events().Announce(BlockReleased{token});
  ++barrier.arrived;
  OpenIfFull(barrier, units, count);
  last_polls_.erase(core.number());
  last_progress_ = Clock::now();
  if (!Wait(lock, [&] { return barrier.generation > token.sequence; })) {
    const int64_t arrived = barrier.arrived;
    if (core.Waives(Kind::kDeadlock)) barrier.arrived = 0;
    Stop(Kind::kDeadlock, "waits for {} {}, but only {} of them ever get there", count, noun,
         arrived);
  }
  core.events().Announce(BlockAcquired{token});
}

void Grid::SetCrossFlag(const Core& core, int64_t mode, isa::Pipe pipe, int64_t id) {
  const Lock lock(mutex_);
  const BlockToken token = cross_flags_.Set(core.number(), mode, id, core.call());
  core.events().Announce(BlockReleased{token, pipe});
  last_progress_ = Clock::now();
  Wake(/*pollers=*/false);
}

void Grid::WaitCrossFlag(const Core& core, int64_t id) {
  Lock lock(mutex_);
  last_polls_.erase(core.number());
  last_progress_ = Clock::now();
  std::optional<BlockToken> token;
  const auto take = [&] { return (token = cross_flags_.Take(core.number(), id)).has_value(); };
  if (!take() && !Wait(lock, take)) throw cross_flags_.WhyNever(core.number(), id);
  core.events().Announce(BlockAcquired{token.value_or(BlockToken{})});
}

Grid::Channel& Grid::ChannelFor(const SignalName& name) {
  return channels_.try_emplace(name, Channel{std::ssize(channels_)}).first->second;
}

void Grid::Signal(const Core& core, const SignalName& name) {
  const Lock lock(mutex_);
  Channel& channel = ChannelFor(name);
  core.events().Announce(BlockReleased{{channel.number, channel.sent++, /*everyone=*/false}});
  last_progress_ = Clock::now();
  Wake(/*pollers=*/false);
}

bool Grid::Await(const Core& core, const SignalName& name) {
  Lock lock(mutex_);
  Channel& channel = ChannelFor(name);
  last_polls_.erase(core.number());
  last_progress_ = Clock::now();
  int64_t sequence = 0;
  const auto take = [&] {
    if (channel.received == channel.sent) return false;
    sequence = channel.received++;
    return true;
  };
  if (!Wait(lock, take)) return false;
  core.events().Announce(BlockAcquired{{channel.number, sequence, /*everyone=*/false}});
  return true;
}

void Grid::Poll(const Core& core, bool progressed) {
  Lock lock(mutex_);
  const Clock::time_point now = last_polls_[core.number()] = Clock::now();
  if (progressed) last_progress_ = now;
  const auto blocked =
      std::ranges::count_if(waiters_, [](const Waiter* waiter) { return waiter->pass != nullptr; });
  const auto in_vain = std::ranges::count_if(last_polls_, [&](const auto& poll) {
    return poll.second > last_progress_ + kernel_.patience;
  });
  const bool may_stop =
      any_stopped_ || (CurrentSettings().Checks(Kind::kDeadlock) && !core.Waives(Kind::kDeadlock));
  if (may_stop && !polling_is_stuck_ && !HasRoomToStart() &&
      blocked + in_vain == std::ssize(live_)) {
    polling_is_stuck_ = true;
    stuck_on_stopped_ = any_stopped_;
  }
  if (polling_is_stuck_ && stuck_on_stopped_) throw Abandoned{};
  if (polling_is_stuck_) {
    Stop(Kind::kDeadlock,
         "has polled the same bytes of GM for {} ms, and no block is left to change them",
         kernel_.patience.count());
  }
  Wait(lock, nullptr);
}

void Grid::Print(const Core& core, std::string_view text) {
  const Lock lock(mutex_);
  held_output_[core.number()] += text;
  FlushOutput();
}

// The lowest live core prints at once, which is what a debugger or a crash needs.
void Grid::FlushOutput() {
  while (!held_output_.empty() &&
         (live_.empty() || held_output_.begin()->first <= *live_.begin())) {
    const std::string& text = held_output_.begin()->second;
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
    held_output_.erase(held_output_.begin());
  }
}

}  // namespace foothill::aicore
