// The events that the core announces. A listener reads the current block, instruction and pipe from
// the core. A local address includes its memory.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "aicore/memory/spaces.h"
#include "ascendc/kernel/isa_cube.h"
#include "ascendc/kernel/refused.h"
#include "base/bus.h"
#include "runtime/memory.h"

namespace foothill::aicore {

inline constexpr int64_t kRepeatBytes = 256;

inline constexpr size_t kPipeNumbers = 8;  // PIPE_ALL has one too.
inline constexpr std::array kWorkingPipes = {isa::Pipe::kMte2,   isa::Pipe::kMte1,
                                             isa::Pipe::kCube,   isa::Pipe::kFix,
                                             isa::Pipe::kVector, isa::Pipe::kMte3};

// Bytes that were never written hold this value, and so does junk. It is an ordinary number in
// every type, and the same on every run.
inline constexpr uint8_t kUnwritten = 0xCD;

enum class Access : uint8_t { kRead, kWrite };

struct BlockBegan {};
struct BlockEnded {
  bool is_finished;  // or else it was stopped
};

struct BufferMade {
  ByteRange range;
  int64_t copies;  // equal buffers that share the range: more than 1 for a double-buffered queue
  bool is_queue;
};

// An operand does not start on a multiple of so many bytes, as the hardware wants it to.
struct OperandMisaligned {
  int64_t address;
  int64_t alignment;
};

struct LocalAccessed {
  ByteRange range;
  Access access;
};

// These bytes of a core's memory are on their way to GM.
struct SentToGm {
  ByteRange range;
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
  bool is_staging;  // No kernel knows these bytes, as a Matmul object passes its data through them.
};

// This event follows each GmAccessed that is not a read, once the bytes are in place.
struct GmWritten {};

// Consecutive lanes in a core's memory.
struct Track {
  int64_t address = 0;
  int64_t lane_bits = 8;
  int64_t first_bit = 0;
  // If set, a lane counts only where its bit in `choice`, from `choice_bit` on, equals `chosen`.
  const uint8_t* choice = nullptr;
  int64_t choice_bit = 0;
  bool chosen = true;
};

// Each lane of `to` now depends on the same lane of every source, and on nothing else.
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

class Walk;

// A vector instruction is about to fill the lanes of `dst` from those of its sources.
struct Mapped {
  const Walk& walk;
  const isa::Operand& dst;
  const isa::Operand& a;
  const isa::Operand& b;
};

// An instruction was asked for so many lanes of each repeat.
struct MaskGiven {
  uint64_t leading;
  int64_t lanes_per_repeat;
};

struct Converted {
  isa::Element to;
  isa::Element from;
  isa::Rounding rounding;
};

struct Compared {
  isa::Comparison comparison;
  isa::Element element;
  const isa::Lanes& lanes;
};

struct Selected {
  bool bits_repeat;
};

// The next instruction, which is a library function, has this scratch. A tensor with no buffer
// stands for the UB that no buffer has.
struct ScratchTaken {
  const isa::Local& tensor;
};

struct AtomicSet {
  isa::Element element;
};

// The kernel has come to a line that Ascend's compiler would refuse.
struct ReachedRefused {
  isa::Refused what;
  isa::Site site;
};

// A copy with no change of layout is about to run.
struct Transferred {
  const isa::Transfer& transfer;
};

struct Copied {
  int64_t rows;
  int64_t row_bytes;
  int64_t dropped_bytes;  // the end of each row that does not fill a data block
};

// One band of a matrix has been written: the same 32 bytes of each of its rows.
struct BandWritten {
  int64_t address;
  int64_t rows;
  int64_t matrix;  // among those of this instruction
  int64_t band;
};

// A square of fractals has gone from one place to another, and may have been turned.
struct Square {
  int64_t to;
  int64_t from;  // It means nothing if the source is GM.
};

struct FractalsLoaded {
  std::span<const Square> squares;
  std::span<const ByteRange> written;
  std::span<const ByteRange> read;  // empty if the source is GM
  int64_t parts;                    // fractals in each square
  int64_t to_part_bytes;            // from one of them to the next
  int64_t from_part_bytes;
  int64_t element_bits;
  bool is_turned;
};

// An Mmad is about to write its result. These sizes count fractals.
struct Multiplied {
  const isa::Product& product;
  int64_t down;
  int64_t across;
  int64_t deep;
  int64_t a_pitch;  // from one row of A's fractals to the next
  int64_t element_bits;
};

// Sets and waits with one token pair up in order. A wait may have no set: a buffer's first use.
struct PipeSignalled {
  isa::Pipe from;
  int64_t token;
  bool lasts = false;  // It ends the token's earlier sets, and no wait uses it up.
};

struct PipeWaited {
  isa::Pipe to;
  int64_t token;
  bool is_for_only_buffer = false;  // A queue with a second buffer would not have waited for this.
};

// A kernel's own SetFlag and WaitFlag announce this, beside one of the two events above.
struct FlagUsed {
  isa::Pipe from;
  isa::Pipe to;
  int64_t id;
  int64_t token;
  bool is_set;
};

struct PipesDrained {};

// The pipe finishes all that it has been given before it starts anything more.
struct PipeFenced {
  isa::Pipe pipe;
};

// A queue has handed these bytes over, and it is not certain which pipes that orders. So all pipes
// are taken to be done with the bytes.
struct HandedOver {
  ByteRange range;
};

// All that cores did before they released a token comes before all that follows acquiring it.
struct BlockToken {
  int64_t channel;
  int64_t sequence;
  bool everyone;  // a barrier of all the launch's cores
};

struct BlockReleased {
  BlockToken token;
  isa::Pipe after = isa::Pipe::kAll;  // Only what this pipe knows to be complete is released.
};

struct BlockAcquired {
  BlockToken token;
};

using Events =
    Bus<BlockBegan, BlockEnded, BufferMade, OperandMisaligned, LocalAccessed, SentToGm, UbExposed,
        GmAccessed, GmWritten, Flowed, Folded, Computed, Mapped, MaskGiven, Converted, Compared,
        Selected, ScratchTaken, AtomicSet, ReachedRefused, Transferred, FlagUsed, Copied,
        BandWritten, FractalsLoaded, Multiplied, PipeSignalled, PipeWaited, PipesDrained,
        PipeFenced, HandedOver, BlockReleased, BlockAcquired>;

}  // namespace foothill::aicore
