// One block's UB, and the record of the buffers, queues and pools in it.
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
};

struct Queue {
  const void* owner = nullptr;
  isa::QueueShape shape{};
  std::vector<int32_t> buffers{};
  std::deque<int32_t> waiting{};
  size_t next = 0;  // buffers are handed out in turn
};

// Ids count from 1, except that pool 0 is the whole UB. A bad one stops the block.
class UnifiedBuffer {
 public:
  // Where ub-bounds is waived, a tensor reaches past its buffer to anywhere in the UB, as on the
  // hardware. Waived buffers and accesses may go on into `slack` more bytes, which belong to
  // nobody.
  UnifiedBuffer(int64_t capacity, int64_t slack, const Events& events, const Referee& referee);

  // Prepares the UB for a new block.
  void Clear();

  uint8_t* data() const { return reinterpret_cast<uint8_t*>(lines_.get()); }
  int64_t capacity() const { return capacity_; }
  int64_t Unused() const { return std::max<int64_t>(capacity_ - pools_[0].next, 0); }

  int32_t MakePool(const void* owner, int32_t parent, int64_t bytes, int32_t share);
  void ResetPool(int32_t pool);
  int32_t MakeBuffer(int32_t pool, int64_t bytes, isa::Site site);
  int32_t PlaceBuffer(int64_t address, int64_t bytes, isa::Site site);
  int32_t MakeQueue(const void* owner, int32_t pool, const isa::QueueShape& shape, isa::Site site);

  // The compare mask register lies just past the slack, so that instructions and listeners need no
  // second kind of operand.
  isa::Local CompareMask();

  // This address is past the UB and the register. It stands for bytes that are on their way from
  // one place to another.
  int64_t InTransit() const { return reach_ + int64_t{sizeof(Line)}; }

  // Returns the place in the UB that has this host address, which came from Check.
  isa::Local LocalAt(uint64_t host_address);

  Buffer& BufferAt(int32_t id);
  Queue& QueueAt(int32_t id);
  isa::Span SpanOf(int32_t id);

  // The host address of bytes that start `offset` into a tensor, if its buffer has them.
  uint8_t* Check(const isa::Local& tensor, int64_t offset, int64_t bytes, Access access);

  // Touch does what Check does, and also announces the access.
  uint8_t* Touch(const isa::Local& tensor, int64_t offset, int64_t bytes, Access access);

  // Call this for an operand of a copy or a vector instruction, before its first Touch.
  void Use(const isa::Local& tensor, Access access);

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

  Pool& PoolAt(int32_t id);
  ByteRange Carve(int32_t pool, int64_t bytes);
  void RaiseCapacity(int64_t end, const std::string& message) const;
  void Prepare(int64_t end);
  void ForgetSlack(int64_t address, int64_t bytes);
  int32_t Enter(ByteRange range, int32_t queue, isa::Site site);

  const int64_t capacity_;
  const int64_t reach_;  // the capacity and the slack
  const Events& events_;
  const Referee& referee_;
  std::unique_ptr<Line[]> lines_;
  int64_t prepared_ = 0;  // below this, bytes are this block's or kUnwritten
  std::vector<Pool> pools_;
  std::vector<Buffer> buffers_;
  // A buffer that is made again takes its old id. The key is its range, its queue and its line.
  std::map<std::tuple<int64_t, int64_t, int32_t, int>, int32_t> buffer_ids_;
  std::vector<Queue> queues_;
};

}  // namespace foothill::aicore
