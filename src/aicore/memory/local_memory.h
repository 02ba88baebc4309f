// One core's own memories, and the record of the buffers, queues and pools in them.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "aicore/events.h"
#include "aicore/referee.h"

namespace foothill::aicore {

struct Buffer {
  enum class State : uint8_t { kPlain, kFree, kHeld, kQueued };  // kPlain: in no queue

  ByteRange range;
  isa::Site made;
  int32_t queue = 0;
  State state = State::kPlain;
  isa::Site changed = made;  // where the state last changed
  int32_t user_tag = 0;
  uint8_t* bytes = nullptr;
  isa::Pipe filled_by = isa::Pipe::kMte2;  // kept only in L1, which several pipes can fill
};

struct Queue {
  const void* owner = nullptr;
  isa::QueueShape shape{};
  std::vector<int32_t> buffers{};
  std::deque<int32_t> waiting{};
  size_t next = 0;  // buffers are handed out in turn
};

// Ids count from 1, except that pool 0 is the whole of a memory. A bad one stops the core.
class LocalMemory {
 public:
  // Where a bound is waived, a tensor reaches past its buffer to anywhere in its memory, as on the
  // hardware. Waived buffers and accesses may go on into `slack` more bytes, which belong to
  // nobody.
  LocalMemory(const Soc& soc, int64_t slack, const Events& events, const Referee& referee);

  // Prepares the memories for a new block.
  void Clear();

  // These three are about the UB.
  uint8_t* data() const { return stores_[0].data(); }
  int64_t capacity() const { return soc_.unified_buffer_bytes; }
  int64_t Unused() const { return std::max<int64_t>(capacity() - pools_[0].next, 0); }

  int32_t MakePool(Space space, const void* owner, int32_t parent, int64_t bytes, int32_t share);
  void ResetPool(int32_t pool);
  int32_t MakeBuffer(Space space, int32_t pool, int64_t bytes, isa::Site site);
  int32_t PlaceBuffer(Space space, int64_t address, int64_t bytes, isa::Site site);
  int32_t MakeQueue(Space space, const void* owner, int32_t pool, const isa::QueueShape& shape,
                    isa::Site site);

  // Makes a buffer that fills a memory of the owner's bank.
  int32_t Reserve(Space space, const void* owner, int64_t bytes, isa::Site site);

  // The compare mask register lies just past the slack, so that instructions and listeners need no
  // second kind of operand.
  isa::Local CompareMask();

  // This address is past the UB and the register. It stands for bytes that are on their way from
  // one place to another.
  int64_t InTransit() const { return stores_[0].reach + int64_t{sizeof(Line)}; }

  // Returns the place in the UB that has this host address, which came from Check.
  isa::Local LocalAt(uint64_t host_address);

  Buffer& BufferAt(int32_t id) {
    if (id < 1 || id > std::ssize(buffers_)) RefuseMissingBuffer();
    return buffers_[static_cast<size_t>(id) - 1];
  }
  Queue& QueueAt(int32_t id);
  isa::Span SpanOf(int32_t id);
  Space SpaceOf(const isa::Local& tensor) {
    return aicore::SpaceOf(BufferAt(tensor.buffer).range.begin);
  }

  // Stops the core unless the tensor, which `role` names, is in that memory.
  void RequireIn(Space space, const isa::Local& tensor, std::string_view role = "an operand");

  // The host address of bytes that start `offset` into a tensor, if its buffer has them.
  uint8_t* Check(const isa::Local& tensor, int64_t offset, int64_t bytes, Access access);

  // Touch does what Check does, and also announces the access.
  uint8_t* Touch(const isa::Local& tensor, int64_t offset, int64_t bytes, Access access);

  // Call one of these for each operand, before its first Touch. Use is for the vector unit's.
  void Use(const isa::Local& tensor, Access access);
  void UseAnywhere(const isa::Local& tensor, Access access, int64_t alignment = 0);

  // How much of the scratch tensor the hardware would write is not known, so its first data block
  // stands for all of it.
  void UseScratch(const isa::Local& tensor);

 private:
  struct Pool {
    const void* owner = nullptr;
    ByteRange range;
    int64_t next = 0;
  };
  struct alignas(64) Line {
    uint8_t bytes[64];
  };
  // The bytes of one memory, which are allocated when they are first needed.
  struct Store {
    std::unique_ptr<Line[]> lines;
    int64_t reach = 0;     // the capacity and the slack
    int64_t prepared = 0;  // Below this offset, bytes are this block's or kUnwritten.

    uint8_t* data() const { return reinterpret_cast<uint8_t*>(lines.get()); }
    void Grow(int64_t bytes);
    void Prepare(int64_t end);
  };

  [[noreturn]] static void RefuseMissingBuffer();
  Store& StoreAt(int64_t address);
  Pool& PoolAt(int32_t id, Space space = Space::kUb);
  ByteRange Carve(Space space, int32_t pool, int64_t bytes);
  void RaiseCapacity(int64_t begin, int64_t bytes, const std::string& message);
  uint8_t* CheckBeyond(const Buffer& buffer, uint64_t first, int64_t bytes, Access access);
  void ForgetSlack(int64_t address, int64_t bytes);
  int32_t Enter(ByteRange range, int32_t queue, isa::Site site);

  const Soc& soc_;
  const int64_t slack_;
  const Events& events_;
  const Referee& referee_;
  std::vector<Store> stores_;       // by the upper half of an address
  std::vector<const void*> banks_;  // their owners, from bank 1 on
  std::vector<Pool> pools_;         // The first ones are the whole of each memory.
  std::vector<Buffer> buffers_;
  // A buffer that is made again takes its old id. The key is its range, its queue and its line.
  std::map<std::tuple<int64_t, int64_t, int32_t, int>, int32_t> buffer_ids_;
  std::vector<Queue> queues_;
};

}  // namespace foothill::aicore
