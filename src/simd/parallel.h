// Loops over the thread pool. Bodies run with IEEE's default arithmetic, and what one throws
// reaches the caller.
#pragma once

#include <cstdint>
#include <functional>

namespace foothill {

// How many threads a loop may use now, its caller included.
int UsableThreads();

// Calls body(begin, end) on ranges that cover [0, count), none much shorter than grain / 2.
void ParallelFor(int64_t count, int64_t grain, const std::function<void(int64_t, int64_t)>& body);

// Stages for work whose outputs have unknown sizes and go one after another. Each takes an item
// and a slot, which is that item's alone from `make` to `deliver`.
struct Pipeline {
  using Stage = std::function<void(int64_t item, size_t slot)>;
  Stage make;     // in parallel
  Stage place;    // one at a time, in the items' order
  Stage deliver;  // in parallel
};

// How many slots keep the threads busy for `count` items.
size_t PipelineSlots(int64_t count);

void RunPipeline(int64_t count, size_t slots, const Pipeline& pipeline);

// Stages for items whose number is not known. Each takes the item's slot. Of several failures, that
// of the earliest item is thrown, once all before it have been emitted.
struct OpenPipeline {
  std::function<bool(size_t slot)> fetch;  // one at a time; false when there are no more
  std::function<void(size_t slot)> work;   // in parallel
  std::function<void(size_t slot)> emit;   // one at a time, in order
};

void RunOpenPipeline(size_t slots, const OpenPipeline& pipeline);

}  // namespace foothill
