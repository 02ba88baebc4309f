#include "aicore/timing/timeline.h"

namespace foothill::timing {
namespace {

constexpr size_t kMostPendingSets = 64;

}  // namespace

void Timeline::On(const aicore::BlockBegan& /*event*/) {
  state_ = {};
  most_slices_ = launch_.MostSlicesOf(core_.number());
}

void Timeline::On(const aicore::BlockEnded& /*event*/) {
  CatchUp();
  state_.time.end = Completion(isa::Pipe::kAll);
  launch_.Add(core_.number(), std::move(state_.time));
}

// An instruction's events come one by one, so it is timed only when the next one begins.
Work& Timeline::Current() {
  if (state_.work.step != core_.step()) {
    Finish();
    state_.work.step = core_.step();
    state_.work.call = core_.call();
  }
  state_.work.pipe = core_.pipe();
  return state_.work;
}

void Timeline::Issue(int64_t step) {
  const double cycles =
      kIssueCycles * static_cast<double>(step - std::exchange(state_.issued_steps, step));
  state_.time.pipes[0].Add(Now().of[kAsItIs], Now().of[kAsItIs] + cycles);
  Now() += cycles;
}

void Timeline::CatchUp() {
  Finish();
  Issue(core_.step());
}

void Timeline::Finish() {
  if (state_.work.step == 0) return;
  const Work work = std::exchange(state_.work, {});
  Issue(work.step);
  const Cost cost = work.Total();
  PipeClock& clock = ClockOf(work.pipe);
  Times start = std::exchange(state_.work_ready, {});
  start.Reach(Now());
  start.Reach(clock.free);
  // Instructions overlap in a pipe, so each is charged only with the time that it adds.
  const double begin = std::max(start.of[kAsItIs], clock.done.of[kAsItIs]);
  clock.free = start + cost.occupancy;
  clock.done.Reach(clock.free + cost.latency);
  const double end = clock.done.of[kAsItIs];

  if (work.pipe == isa::Pipe::kVector)
    state_.latest_results = {{{work.written, clock.done}, state_.latest_results[0]}};
  if (state_.written_at && work.pipe != isa::Pipe::kScalar)
    state_.written_at->Assign(work.written, clock.done);

  state_.time.pipes[static_cast<size_t>(work.pipe)].Add(begin, end);
  LineTime& line = state_.time.lines[{work.call.site.file, work.call.site.line, work.call.name}];
  line.cycles[static_cast<size_t>(work.pipe)] += end - begin;
  line.conflict_cycles += cost.occupancy.of[kAsItIs] - cost.occupancy.of[kNoBankConflicts];
  if (end > begin && state_.time.slices.size() < most_slices_)
    state_.time.slices.push_back({work.call, work.pipe, begin, end});
}

Times Timeline::Completion(isa::Pipe pipe) {
  Times time = Now();
  for (const PipeClock& clock :
       pipe == isa::Pipe::kAll ? state_.pipes : std::span(&ClockOf(pipe), 1)) {
    time.Reach(clock.free);
    time.Reach(clock.done);
  }
  return time;
}

// Ascend's compiler adds the barriers and flags that a vector instruction or a scalar access needs.
void Timeline::On(const aicore::LocalAccessed& access) {
  Work& work = Current();
  if (work.pipe == isa::Pipe::kVector) {
    for (const VectorResult& result : state_.latest_results) {
      if (access.range.begin < result.range.end && result.range.begin < access.range.end)
        state_.work_ready.Reach(result.done);
    }
  } else if (work.pipe == isa::Pipe::kScalar) {
    if (!state_.written_at) {
      state_.written_at.emplace();
      state_.work_ready = Completion(isa::Pipe::kAll);
    }
    if (const Times* written = state_.written_at->FirstIn(access.range))
      state_.work_ready.Reach(*written);
  }
  if (access.access != aicore::Access::kWrite) return;
  work.written = work.written.end == 0 ? access.range
                                       : ByteRange{std::min(work.written.begin, access.range.begin),
                                                   std::max(work.written.end, access.range.end)};
}

void Timeline::On(const aicore::GmAccessed& access) {
  Current().gm_bytes += access.bytes;
  state_.time.gm_bytes += access.bytes;
  if (access.is_staging) return;
  auto& [begin, footprint] = state_.last_region;
  if (footprint == nullptr || begin != access.region.begin)
    state_.last_region = {access.region.begin, &launch_.FootprintOf(access.region)};
  footprint->Add(static_cast<int64_t>(AddressOf(access.address) - begin), access.bytes,
                 access.how != aicore::GmAccessed::How::kRead);
}

void Timeline::On(const aicore::PipeSignalled& signal) {
  CatchUp();
  Signal& pending = state_.signals[signal.token];
  if (signal.lasts && !pending.sets.empty()) {
    pending.last_taken = pending.sets.back();
    pending.sets.clear();
  }
  if (pending.sets.size() == kMostPendingSets) pending.sets.pop_front();
  pending.sets.push_back(Completion(signal.from));
  pending.lasts = signal.lasts;
}

void Timeline::On(const aicore::PipeWaited& wait) {
  CatchUp();
  Signal& pending = state_.signals[wait.token];
  if (pending.sets.empty()) return;
  Times time = pending.sets.front();
  // With two buffers, the wait would have been for the use before the last.
  if (wait.is_for_only_buffer) time.of[kTwoBuffers] = pending.last_taken.of[kTwoBuffers];
  // Nor would the vector unit's next result lie on its last one.
  if (wait.is_for_only_buffer && wait.to == isa::Pipe::kVector) {
    for (VectorResult& result : state_.latest_results) result.done.of[kTwoBuffers] = 0;
  }
  ClockOf(wait.to).free.Reach(time);
  if (pending.lasts) return;
  pending.last_taken = pending.sets.front();
  pending.sets.pop_front();
}

void Timeline::On(const aicore::PipeFenced& fence) {
  CatchUp();
  ClockOf(fence.pipe).free.Reach(ClockOf(fence.pipe).done);
}

void Timeline::On(const aicore::PipesDrained& /*event*/) {
  CatchUp();
  Now() = Completion(isa::Pipe::kAll);
}

void Timeline::On(const aicore::BlockReleased& release) {
  CatchUp();
  const Times time = Completion(release.after);
  launch_.Release(release.token, time + kCrossCoreCycles);
  if (core_.client() == nullptr) return;
  state_.time.serving += time - state_.serving_since;
  state_.serving_since = time;
}

void Timeline::On(const aicore::BlockAcquired& acquire) {
  CatchUp();
  Now().Reach(launch_.ReleaseTime(acquire.token));
  state_.serving_since.Reach(Now());
}

}  // namespace foothill::timing
