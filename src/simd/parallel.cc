#include "simd/parallel.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include "base/float_environment.h"
#include "base/settings.h"
#include "simd/pool_guard.h"

namespace foothill {
namespace {

tbb::task_arena& Arena() {
  NotePoolUse();
  static std::mutex mutex;
  static auto& by_threads =
      *new std::map<int, tbb::task_arena>;  // never freed: workers outlive main
  const int threads = CurrentSettings().threads;
  const std::lock_guard lock(mutex);
  return by_threads.try_emplace(threads, threads).first->second;
}

}  // namespace

int UsableThreads() { return PoolIsLost() ? 1 : CurrentSettings().threads; }

void ParallelFor(int64_t count, int64_t grain, const std::function<void(int64_t, int64_t)>& body) {
  const auto run = [&](const tbb::blocked_range<int64_t>& range) {
    const DefaultFloatEnvironment environment;
    body(range.begin(), range.end());
  };
  const tbb::blocked_range<int64_t> all(0, count, static_cast<size_t>(std::max<int64_t>(grain, 1)));
  if (all.is_divisible() && UsableThreads() > 1) {
    Arena().execute([&] { tbb::parallel_for(all, run); });
  } else if (count > 0) {
    run(all);
  }
}

size_t PipelineSlots(int64_t count) {
  const int threads = UsableThreads();
  return threads == 1 ? 1
                      : static_cast<size_t>(std::clamp<int64_t>(count, 1, int64_t{2} * threads));
}

void RunPipeline(int64_t count, size_t slots, const Pipeline& pipeline) {
  const auto run = [](const Pipeline::Stage& stage, int64_t item, size_t slot) {
    const DefaultFloatEnvironment environment;
    stage(item, slot);
  };
  if (slots == 1) {
    for (int64_t item = 0; item < count; ++item) {
      for (const auto* stage : {&pipeline.make, &pipeline.place, &pipeline.deliver})
        run(*stage, item, 0);
    }
    return;
  }

  struct Ticket {
    int64_t item;
    size_t slot;
  };
  // oneTBB keeps at most `slots` items in flight, so one is always free. Reusing the one freed
  // last finds it in the same core's cache.
  std::mutex free_mutex;
  std::vector<size_t> free_slots;
  for (size_t slot = slots; slot-- > 0;) free_slots.push_back(slot);
  int64_t next = 0;
  const auto issue = [&](tbb::flow_control& control) -> Ticket {
    if (next == count) {
      control.stop();
      return {};
    }
    const std::lock_guard lock(free_mutex);
    const size_t slot = free_slots.back();
    free_slots.pop_back();
    return {next++, slot};
  };
  const auto through = [&](tbb::filter_mode mode, const Pipeline::Stage& stage) {
    return tbb::make_filter<Ticket, Ticket>(mode, [&run, &stage](Ticket ticket) {
      run(stage, ticket.item, ticket.slot);
      return ticket;
    });
  };
  const auto finish = [&](Ticket ticket) {
    run(pipeline.deliver, ticket.item, ticket.slot);
    const std::lock_guard lock(free_mutex);
    free_slots.push_back(ticket.slot);
  };
  Arena().execute([&] {
    using tbb::filter_mode;
    tbb::parallel_pipeline(slots,
                           tbb::make_filter<void, Ticket>(filter_mode::serial_in_order, issue) &
                               through(filter_mode::parallel, pipeline.make) &
                               through(filter_mode::serial_in_order, pipeline.place) &
                               tbb::make_filter<Ticket, void>(filter_mode::parallel, finish));
  });
}

void RunOpenPipeline(size_t slots, const OpenPipeline& pipeline) {
  if (slots == 1) {
    for (const DefaultFloatEnvironment environment; pipeline.fetch(0); pipeline.emit(0))
      pipeline.work(0);
    return;
  }
  std::vector<std::exception_ptr> failures(slots);
  std::atomic<bool> has_failed = false;
  const auto attempt = [&](size_t slot, const auto& stage) {
    try {
      const DefaultFloatEnvironment environment;
      if (failures[slot] == nullptr) stage(slot);
    } catch (...) {
      failures[slot] = std::current_exception();
      has_failed = true;
    }
    return slot;
  };
  // Items end in order, and at most `slots` are in flight, so taking the slots in turn is safe.
  size_t fetched = 0;
  const auto fetch = [&](tbb::flow_control& control) {
    bool has_item = !has_failed;
    const size_t slot = fetched++ % slots;
    if (has_item) attempt(slot, [&](size_t own) { has_item = pipeline.fetch(own); });
    if (!has_item) control.stop();
    return slot;
  };
  const auto work = [&](size_t slot) { return attempt(slot, pipeline.work); };
  const auto emit = [&](size_t slot) {
    if (failures[slot] != nullptr) std::rethrow_exception(failures[slot]);
    pipeline.emit(slot);
  };
  Arena().execute([&] {
    using tbb::filter_mode;
    tbb::parallel_pipeline(slots,
                           tbb::make_filter<void, size_t>(filter_mode::serial_in_order, fetch) &
                               tbb::make_filter<size_t, size_t>(filter_mode::parallel, work) &
                               tbb::make_filter<size_t, void>(filter_mode::serial_in_order, emit));
  });
}

}  // namespace foothill
