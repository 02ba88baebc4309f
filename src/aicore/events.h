// The events that the core announces. A listener reads the current block, instruction and pipe from
// the core.
#pragma once

#include <cstdint>
#include <span>

#include "ascendc/kernel/isa.h"
#include "base/bus.h"
#include "runtime/memory.h"

namespace foothill::aicore {

inline constexpr int64_t kBlockBytes = 32;
inline constexpr int64_t kRepeatBytes = 256;

// Bytes that were never written hold this value, and so does junk. It is an ordinary number in
// every type, and the same on every run.
inline constexpr uint8_t kUnwritten = 0xCD;

enum class Access : uint8_t { kRead, kWrite };

struct BlockBegan {};
struct BlockEnded {};

struct BufferMade {
  ByteRange range;
  int64_t copies;  // equal buffers that share the range: more than 1 for a double-buffered queue
  bool is_queue;
};

// The start of an operand that the hardware wants on the boundary of a data block.
struct OperandUsed {
  int64_t address;
};

struct UbAccessed {
  ByteRange range;
  Access access;
};

// The kernel got a raw pointer or reference to these bytes.
struct UbExposed {
  ByteRange range;
};

struct GmAccessed {
  enum class How : uint8_t { kRead, kWrite, kAtomic };

  const uint8_t* address;
  int64_t bytes;
  How how;
  const uint8_t* incoming;  // what is about to be written or combined
  const Region& region;
};

// This event follows each GmAccessed that is not a read, once the bytes are in place.
struct GmWritten {};

// Consecutive lanes in the UB.
struct Track {
  int64_t address = 0;
  int64_t lane_bits = 8;
  int64_t first_bit = 0;
  // If set, a lane counts only where its bit in `choice`, from `choice_bit` on, equals `chosen`.
  const uint8_t* choice = nullptr;
  int64_t choice_bit = 0;
  bool chosen = true;
};

// Each lane of `to` now depends on the same lane of every source, and on nothing else in the UB.
struct Flowed {
  Track to;
  std::span<const Track> from;
  int64_t lanes;
};

// All of `to` now depends on all of the sources.
struct Folded {
  ByteRange to;
  std::span<const ByteRange> from;
};

struct Computed {
  enum class Work : uint8_t { kMove, kArithmetic, kCast, kCompare, kReduce };

  Work work;
  isa::Element element;  // the type of the sources
  int64_t lanes;
  int64_t capacity;  // the lanes of its repeats
};

struct Copied {
  int64_t rows;
  int64_t row_bytes;
  int64_t dropped_bytes;  // the end of each row that does not fill a data block
};

// Sets and waits with one token pair up in order. A wait may have no set: a buffer's first use.
struct PipeSignalled {
  isa::Pipe from;
  int64_t token;
};

struct PipeWaited {
  isa::Pipe to;
  int64_t token;
};

struct PipesDrained {};

// A queue has handed these bytes over, and it is not certain which pipes that orders. So all pipes
// are taken to be done with the bytes.
struct UbHandedOver {
  ByteRange range;
};

// All that blocks did before they released a token comes before all that follows acquiring it.
struct BlockToken {
  int64_t channel;
  int64_t sequence;
  bool everyone;  // a barrier of all the launch's blocks
};

struct BlockReleased {
  BlockToken token;
};

struct BlockAcquired {
  BlockToken token;
};

using Events = Bus<BlockBegan, BlockEnded, BufferMade, OperandUsed, UbAccessed, UbExposed,
                   GmAccessed, GmWritten, Flowed, Folded, Computed, Copied, PipeSignalled,
                   PipeWaited, PipesDrained, UbHandedOver, BlockReleased, BlockAcquired>;

}  // namespace foothill::aicore
