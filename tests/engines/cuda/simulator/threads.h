// The simulated GPU's threads. One runs at a time, as far as it can: a lane to its warp's next
// meeting, and a warp to its block's. Lanes, warps and blocks go upwards in one launch and
// downwards in another, so a missing barrier shows as a wrong result.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engines/cuda/host/driver.h"

namespace foothill::simulator {

struct Position {
  int thread = 0;
  uint32_t block = 0;
  uint32_t blocks = 0;
};
inline Position position;

struct Meeting {
  uint64_t values[32];
  uint32_t ballot;  // of their lowest bits
};

// The line tells one meeting place from another. These abort unless all come to the same.
const Meeting& MeetWarp(uint64_t value, int line);
void MeetBlock(int line);

struct Grid {
  uint32_t blocks;
  int threads;
  size_t shared_bytes;  // 0 if its threads never meet
  const void* job;
  size_t job_bytes;
  void (*run)(const void* job, void* shared);
};

void RunGrid(const Grid& grid, bool downwards);

// It copies the job.
void QueueGrid(gpu::StreamId stream, const Grid& grid);

}  // namespace foothill::simulator
