#include "aicore/memory/unified_buffer.h"

#include <algorithm>
#include <cstring>

#include "aicore/fault.h"
#include "base/bytes.h"

namespace foothill::aicore {
namespace {

constexpr int64_t kMostQueueBuffers = 64;

// An object that is set up again takes its old entry, so that a loop of resets needs no memory.
template <class Entry>
size_t IndexFor(std::vector<Entry>& entries, const void* owner) {
  const auto index =
      static_cast<size_t>(std::ranges::find(entries, owner, &Entry::owner) - entries.begin());
  if (index == entries.size()) entries.emplace_back();
  return index;
}

bool Fits(uint64_t first, uint64_t bytes, uint64_t size) {
  return first <= size && bytes <= size - first;
}

const char* Verb(Access access) { return access == Access::kRead ? "reads" : "writes"; }

}  // namespace

UnifiedBuffer::UnifiedBuffer(int64_t capacity, int64_t slack, const Events& events,
                             const Referee& referee)
    : capacity_(capacity),
      reach_(capacity + slack),
      events_(events),
      referee_(referee),
      lines_(new Line[static_cast<size_t>(reach_) / sizeof(Line) + 1]) {}

void UnifiedBuffer::Clear() {
  prepared_ = 0;
  pools_.assign(1, {nullptr, {0, capacity_}});
  buffers_.clear();
  buffer_ids_.clear();
  queues_.clear();
}

UnifiedBuffer::Pool& UnifiedBuffer::PoolAt(int32_t id) {
  if (id < 0 || id >= std::ssize(pools_))
    Stop(Kind::kUbBounds, "uses a TBufPool that InitBufPool has not set up");
  return pools_[static_cast<size_t>(id)];
}

Buffer& UnifiedBuffer::BufferAt(int32_t id) {
  if (id < 1 || id > std::ssize(buffers_)) {
    throw Fault{Kind::kUbBounds,
                "uses a LocalTensor that has no buffer",
                {},
                "take it from a TBuf or a TQue, after InitBuffer"};
  }
  return buffers_[static_cast<size_t>(id) - 1];
}

Queue& UnifiedBuffer::QueueAt(int32_t id) {
  if (id < 1 || id > std::ssize(queues_)) {
    throw Fault{
        Kind::kQueue, "uses a queue that has no buffers", {}, "call InitBuffer for it first"};
  }
  return queues_[static_cast<size_t>(id) - 1];
}

isa::Span UnifiedBuffer::SpanOf(int32_t id) {
  const ByteRange range = BufferAt(id).range;
  return {{range.begin, id, {}}, range.end - range.begin};
}

// The second fault ends the instruction even where the first is waived.
void UnifiedBuffer::RaiseCapacity(int64_t end, const std::string& message) const {
  referee_.Raise({Kind::kUbCapacity, message});
  if (end > reach_) throw Fault{Kind::kUbCapacity, message};
}

ByteRange UnifiedBuffer::Carve(int32_t pool, int64_t bytes) {
  Pool& from = PoolAt(pool);
  if (bytes > from.range.end - from.next) {
    RaiseCapacity(from.next + bytes,
                  fmt::format("needs {} bytes, but only {} of the {}'s {} are left", bytes,
                              std::max<int64_t>(from.range.end - from.next, 0),
                              pool == 0 ? "UB" : "pool", from.range.end - from.range.begin));
  }
  from.next += bytes;
  return {from.next - bytes, from.next};
}

void UnifiedBuffer::Prepare(int64_t end) {
  if (end <= prepared_) return;
  std::memset(data() + prepared_, kUnwritten, static_cast<size_t>(end - prepared_));
  prepared_ = end;
}

// What was written past the UB, and into no buffer, has gone nowhere.
void UnifiedBuffer::ForgetSlack(int64_t address, int64_t bytes) {
  int64_t first = std::max(address, capacity_);
  for (const Buffer& buffer : buffers_) {
    if (buffer.range.end <= reach_) first = std::max(first, buffer.range.end);
  }
  if (first < address + bytes) std::fill(data() + first, data() + address + bytes, kUnwritten);
}

int32_t UnifiedBuffer::Enter(ByteRange range, int32_t queue, isa::Site site) {
  Prepare(range.end);
  const Buffer fresh{range, site, queue, queue == 0 ? Buffer::State::kPlain : Buffer::State::kFree};
  int32_t& id = buffer_ids_[{range.begin, range.end, queue, site.line}];
  if (id == 0 || range.begin == range.end || BufferAt(id).state == Buffer::State::kQueued) {
    buffers_.push_back(fresh);
    id = static_cast<int32_t>(buffers_.size());
  }
  BufferAt(id) = fresh;
  return id;
}

int32_t UnifiedBuffer::MakePool(const void* owner, int32_t parent, int64_t bytes, int32_t share) {
  RequireWithin("the size", bytes, 0, kMostElements);
  bytes = RoundUp(bytes, kBlockBytes);
  ByteRange range = share == 0 ? Carve(parent, bytes) : PoolAt(share).range;
  if (bytes > range.end - range.begin) {
    RaiseCapacity(range.begin + bytes,
                  fmt::format("needs {} bytes, but the pool that it shares has {}", bytes,
                              range.end - range.begin));
  }
  range.end = range.begin + bytes;
  const size_t index = IndexFor(pools_, owner);
  pools_[index] = {owner, range, range.begin};
  return static_cast<int32_t>(index);
}

void UnifiedBuffer::ResetPool(int32_t pool) { PoolAt(pool).next = PoolAt(pool).range.begin; }

int32_t UnifiedBuffer::MakeBuffer(int32_t pool, int64_t bytes, isa::Site site) {
  RequireWithin("the size", bytes, 0, kMostElements);
  const ByteRange range = Carve(pool, RoundUp(bytes, kBlockBytes));
  events_.Announce(BufferMade{.range = range, .copies = 1, .is_queue = false});
  return Enter(range, 0, site);
}

int32_t UnifiedBuffer::PlaceBuffer(int64_t address, int64_t bytes, isa::Site site) {
  RequireWithin("the address", address, 0, kMostElements);
  const ByteRange range{address, RoundUp(address + bytes, kBlockBytes)};
  if (range.end > capacity_) {
    RaiseCapacity(range.end, fmt::format("needs {} bytes at address {}, but the UB has only {}",
                                         bytes, address, capacity_));
  }
  events_.Announce(BufferMade{.range = range, .copies = 1, .is_queue = false});
  return Enter(range, 0, site);
}

int32_t UnifiedBuffer::MakeQueue(const void* owner, int32_t pool, const isa::QueueShape& shape,
                                 isa::Site site) {
  RequireWithin("the number of buffers", shape.buffers, 1, kMostQueueBuffers);
  RequireWithin("the size", shape.bytes_each, 0, kMostElements);
  const int64_t each = RoundUp(shape.bytes_each, kBlockBytes);
  const ByteRange all = Carve(pool, each * shape.buffers);
  events_.Announce(BufferMade{.range = all, .copies = shape.buffers, .is_queue = true});
  const size_t index = IndexFor(queues_, owner);
  const auto id = static_cast<int32_t>(index) + 1;
  queues_[index] = {owner, shape};
  for (int64_t i = 0; i < shape.buffers; ++i) {
    queues_[index].buffers.push_back(
        Enter({all.begin + i * each, all.begin + (i + 1) * each}, id, site));
  }
  return id;
}

isa::Local UnifiedBuffer::CompareMask() {
  return SpanOf(Enter({reach_, reach_ + 16}, /*queue=*/0, isa::Here())).local;
}

// Buffers outlive a Reset, so several may have the address: the latest one in use counts.
isa::Local UnifiedBuffer::LocalAt(uint64_t host_address) {
  const auto address = static_cast<int64_t>(host_address - AddressOf(data()));
  isa::Local found{address, 0, {}};
  for (auto id = static_cast<int32_t>(buffers_.size()); id > 0; --id) {
    const Buffer& buffer = BufferAt(id);
    if (address < buffer.range.begin || address >= buffer.range.end) continue;
    found.buffer = id;
    if (buffer.state != Buffer::State::kFree) break;
  }
  if (found.buffer == 0) {
    throw Fault{Kind::kUbBounds,
                "was given an address that is in no buffer",
                {},
                "take it from a LocalTensor's GetPhyAddr"};
  }
  return found;
}

uint8_t* UnifiedBuffer::Check(const isa::Local& tensor, int64_t offset, int64_t bytes,
                              Access access) {
  const Buffer& buffer = BufferAt(tensor.buffer);
  if (buffer.state == Buffer::State::kFree && !referee_.Waives(Kind::kQueue)) {
    throw Fault{Kind::kQueue, fmt::format("{} a tensor after FreeTensor", Verb(access)),
                Note{LocationOf(buffer.changed), "it was freed here"},
                "free it after its last use"};
  }
  // A wild subscript may have made the address anything, so these wrap.
  const auto size = static_cast<uint64_t>(buffer.range.end - buffer.range.begin);
  const uint64_t first = static_cast<uint64_t>(tensor.address) - buffer.range.begin + offset;
  if (!Fits(first, bytes, size)) {
    if (const uint64_t address = buffer.range.begin + first;
        Fits(address, bytes, reach_) && referee_.Waives(Kind::kUbBounds)) {
      Prepare(static_cast<int64_t>(address) + bytes);
      if (access == Access::kRead) ForgetSlack(static_cast<int64_t>(address), bytes);
      return data() + address;
    }
    const std::string what =
        bytes == 0 ? fmt::format("has an operand at byte {}", static_cast<int64_t>(first))
                   : fmt::format("{} bytes {} to {}", Verb(access), static_cast<int64_t>(first),
                                 static_cast<int64_t>(first + bytes));
    throw Fault{Kind::kUbBounds, fmt::format("{} of a buffer of {} bytes", what, size),
                Note{LocationOf(buffer.made), "the buffer was made here"}};
  }
  return data() + buffer.range.begin + first;
}

uint8_t* UnifiedBuffer::Touch(const isa::Local& tensor, int64_t offset, int64_t bytes,
                              Access access) {
  uint8_t* first = Check(tensor, offset, bytes, access);
  events_.Announce(UbAccessed{{first - data(), first - data() + bytes}, access});
  return first;
}

void UnifiedBuffer::UseScratch(const isa::Local& tensor) {
  Use(tensor, Access::kWrite);
  Touch(tensor, 0,
        std::clamp<int64_t>(BufferAt(tensor.buffer).range.end - tensor.address, 0, kBlockBytes),
        Access::kWrite);
}

void UnifiedBuffer::Use(const isa::Local& tensor, Access access) {
  Check(tensor, 0, 0, access);
  events_.Announce(OperandUsed{tensor.address});
}

}  // namespace foothill::aicore
