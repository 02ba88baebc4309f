#pragma once

#include "archive/chunk.h"
#include "simd/parallel.h"

namespace foothill::archive {

// What one chunk needs on its way through the pipeline. Only pages that are used take memory.
struct Slot {
  ChunkCoder coder;
  std::unique_ptr<uint8_t[]> input_buffer{new uint8_t[ChunkRoom(kMostChunkBytes)]};
  std::unique_ptr<uint8_t[]> output_buffer{new uint8_t[ChunkRoom(kMostChunkBytes)]};
  ChunkPlan plan;
  ChunkPlace place;
  Bytes input;
  Bytes output;
};

// Each may use some 4 MiB, so there are few even on a large machine.
inline size_t SlotCount() { return PipelineSlots(32); }

}  // namespace foothill::archive
