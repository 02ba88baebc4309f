#include "aicore/memory/local_memory.h"

#include <algorithm>
#include <cstring>

#include "aicore/fault.h"
#include "base/bytes.h"

namespace foothill::aicore {
namespace {

constexpr int64_t kMostQueueBuffers = 64;
constexpr int64_t kMostReservedBytes = int64_t{64} << 20;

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

Kind BoundsOf(int64_t address) {
  return SpaceOf(address) == Space::kUb ? Kind::kUbBounds : Kind::kCubeBounds;
}

}  // namespace

void LocalMemory::Store::Grow(int64_t bytes) {
  if (bytes <= reach && lines != nullptr) return;
  lines.reset(new Line[static_cast<size_t>(bytes) / sizeof(Line) + 1]);
  reach = bytes;
  prepared = 0;
}

void LocalMemory::Store::Prepare(int64_t end) {
  if (end <= prepared) return;
  std::memset(data() + prepared, kUnwritten, static_cast<size_t>(end - prepared));
  prepared = end;
}

LocalMemory::LocalMemory(const Soc& soc, int64_t slack, const Events& events,
                         const Referee& referee)
    : soc_(soc), slack_(slack), events_(events), referee_(referee), stores_(kSpacesPerBank) {
  StoreAt(0);
}

void LocalMemory::Clear() {
  for (Store& store : stores_) store.prepared = 0;
  pools_.clear();
  for (int64_t i = 0; i < kLocalSpaces; ++i) {
    const int64_t origin = OriginOf(static_cast<Space>(i));
    pools_.push_back({nullptr, {origin, origin + CapacityOf(static_cast<Space>(i), soc_)}, origin});
  }
  banks_.clear();
  buffers_.clear();
  buffer_ids_.clear();
  queues_.clear();
}

LocalMemory::Store& LocalMemory::StoreAt(int64_t address) {
  Store& store = stores_[static_cast<size_t>(address >> kOffsetBits)];
  if (store.lines == nullptr) store.Grow(CapacityOf(aicore::SpaceOf(address), soc_) + slack_);
  return store;
}

LocalMemory::Pool& LocalMemory::PoolAt(int32_t id, Space space) {
  if (id < 0 || id >= std::ssize(pools_))
    Stop(Kind::kUbBounds, "uses a TBufPool that InitBufPool has not set up");
  if (space >= Space::kGm) Stop(Kind::kBadArgument, "is refused: the position cannot be GM");
  return pools_[id == 0 ? static_cast<size_t>(space) : static_cast<size_t>(id)];
}

void LocalMemory::RefuseMissingBuffer() {
  throw Fault{Kind::kUbBounds,
              "uses a LocalTensor that has no buffer",
              {},
              "take it from a TBuf or a TQue, after InitBuffer"};
}

Queue& LocalMemory::QueueAt(int32_t id) {
  if (id < 1 || id > std::ssize(queues_)) {
    throw Fault{
        Kind::kQueue, "uses a queue that has no buffers", {}, "call InitBuffer for it first"};
  }
  return queues_[static_cast<size_t>(id) - 1];
}

isa::Span LocalMemory::SpanOf(int32_t id) {
  const ByteRange range = BufferAt(id).range;
  return {{range.begin, id, {}}, range.end - range.begin};
}

void LocalMemory::RequireIn(Space space, const isa::Local& tensor, std::string_view role) {
  if (SpaceOf(tensor) == space) return;
  throw Fault{Kind::kPosition,
              fmt::format("has {} in {}; it must be in {}", role, WithArticle(SpaceOf(tensor)),
                          WithArticle(space)),
              Note{LocationOf(BufferAt(tensor.buffer).made), "its buffer was made here"}};
}

// The second fault ends the instruction even where the first is waived.
void LocalMemory::RaiseCapacity(int64_t begin, int64_t bytes, const std::string& message) {
  const Fault fault{aicore::SpaceOf(begin) == Space::kUb ? Kind::kUbCapacity : Kind::kCubeCapacity,
                    message};
  referee_.Raise(fault);
  if (OffsetOf(begin) + bytes > StoreAt(begin).reach) throw Fault(fault);
}

ByteRange LocalMemory::Carve(Space space, int32_t pool, int64_t bytes) {
  Pool& from = PoolAt(pool, space);
  if (bytes > from.range.end - from.next) {
    RaiseCapacity(from.next, bytes,
                  fmt::format("needs {} bytes, but only {} of {}'s {} are left", bytes,
                              std::max<int64_t>(from.range.end - from.next, 0),
                              pool == 0 ? WithArticle(space) : "the pool",
                              from.range.end - from.range.begin));
  }
  from.next += bytes;
  return {from.next - bytes, from.next};
}

// What was written past a memory, and into no buffer, has gone nowhere.
void LocalMemory::ForgetSlack(int64_t address, int64_t bytes) {
  const Store& store = StoreAt(address);
  const int64_t origin = address - OffsetOf(address);
  int64_t first = std::max(address, origin + store.reach - slack_);
  for (const Buffer& buffer : buffers_) {
    if (buffer.range.end <= origin + store.reach) first = std::max(first, buffer.range.end);
  }
  if (first < address + bytes)
    std::fill_n(store.data() + OffsetOf(first), address + bytes - first, kUnwritten);
}

int32_t LocalMemory::Enter(ByteRange range, int32_t queue, isa::Site site) {
  Store& store = StoreAt(range.begin);
  store.Prepare(OffsetOf(range.end));
  Buffer fresh{range, site, queue, queue == 0 ? Buffer::State::kPlain : Buffer::State::kFree};
  fresh.bytes = store.data() + OffsetOf(range.begin);
  int32_t& id = buffer_ids_[{range.begin, range.end, queue, site.line}];
  if (id == 0 || range.begin == range.end || BufferAt(id).state == Buffer::State::kQueued) {
    buffers_.push_back(fresh);
    id = static_cast<int32_t>(buffers_.size());
  }
  BufferAt(id) = fresh;
  return id;
}

int32_t LocalMemory::MakePool(Space space, const void* owner, int32_t parent, int64_t bytes,
                              int32_t share) {
  RequireWithin("the size", bytes, 0, kMostElements);
  bytes = RoundUp(bytes, kBlockBytes);
  ByteRange range = share == 0 ? Carve(space, parent, bytes) : PoolAt(share).range;
  if (bytes > range.end - range.begin) {
    RaiseCapacity(range.begin, bytes,
                  fmt::format("needs {} bytes, but the pool that it shares has {}", bytes,
                              range.end - range.begin));
  }
  range.end = range.begin + bytes;
  const size_t index = IndexFor(pools_, owner);
  pools_[index] = {owner, range, range.begin};
  return static_cast<int32_t>(index);
}

void LocalMemory::ResetPool(int32_t pool) {
  for (Pool& each : std::span(&PoolAt(pool), pool == 0 ? kLocalSpaces : 1))
    each.next = each.range.begin;
}

int32_t LocalMemory::MakeBuffer(Space space, int32_t pool, int64_t bytes, isa::Site site) {
  RequireWithin("the size", bytes, 0, kMostElements);
  const ByteRange range = Carve(space, pool, RoundUp(bytes, kBlockBytes));
  events_.Announce(BufferMade{.range = range, .copies = 1, .is_queue = false});
  return Enter(range, 0, site);
}

int32_t LocalMemory::PlaceBuffer(Space space, int64_t address, int64_t bytes, isa::Site site) {
  RequireWithin("the address", address, 0, kMostElements);
  const ByteRange all = PoolAt(0, space).range;
  const ByteRange range{all.begin + address, RoundUp(all.begin + address + bytes, kBlockBytes)};
  if (range.end > all.end) {
    RaiseCapacity(all.begin, range.end - all.begin,
                  fmt::format("needs {} bytes at address {}, but {} has only {}", bytes, address,
                              WithArticle(space), all.end - all.begin));
  }
  events_.Announce(BufferMade{.range = range, .copies = 1, .is_queue = false});
  return Enter(range, 0, site);
}

int32_t LocalMemory::Reserve(Space space, const void* owner, int64_t bytes, isa::Site site) {
  RequireWithin("the size of a tile", bytes, 0, kMostReservedBytes);
  const int64_t bank = std::ranges::find(banks_, owner) - banks_.begin() + 1;
  if (bank > std::ssize(banks_)) banks_.push_back(owner);
  stores_.resize(std::max<size_t>(stores_.size(), (bank + 1) * kSpacesPerBank));
  const ByteRange range{OriginOf(space, bank), OriginOf(space, bank) + bytes};
  Store& store = stores_[static_cast<size_t>(range.begin >> kOffsetBits)];
  store.Grow(bytes + slack_);
  for (Buffer& earlier : buffers_) {
    if (earlier.range.begin == range.begin) earlier.bytes = store.data();
  }
  events_.Announce(BufferMade{.range = range, .copies = 1, .is_queue = false});
  return Enter(range, 0, site);
}

int32_t LocalMemory::MakeQueue(Space space, const void* owner, int32_t pool,
                               const isa::QueueShape& shape, isa::Site site) {
  RequireWithin("the number of buffers", shape.buffers, 1, kMostQueueBuffers);
  RequireWithin("the size", shape.bytes_each, 0, kMostElements);
  const int64_t each = RoundUp(shape.bytes_each, kBlockBytes);
  const ByteRange all = Carve(space, pool, each * shape.buffers);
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

isa::Local LocalMemory::CompareMask() {
  const int64_t reach = stores_[0].reach;
  return SpanOf(Enter({reach, reach + 16}, /*queue=*/0, isa::Here())).local;
}

// Buffers outlive a Reset, so several may have the address: the latest one in use counts.
isa::Local LocalMemory::LocalAt(uint64_t host_address) {
  const auto address = static_cast<int64_t>(host_address - AddressOf(data()));
  isa::Local found{address, 0, {}};
  for (auto id = static_cast<int32_t>(buffers_.size()); id > 0; --id) {
    const Buffer& buffer = BufferAt(id);
    if (address < buffer.range.begin || address >= std::min(buffer.range.end, InTransit()))
      continue;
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

uint8_t* LocalMemory::CheckBeyond(const Buffer& buffer, uint64_t first, int64_t bytes,
                                  Access access) {
  const Kind kind = BoundsOf(buffer.range.begin);
  Store& store = StoreAt(buffer.range.begin);
  if (const uint64_t offset = OffsetOf(buffer.range.begin) + first;
      Fits(offset, bytes, store.reach) && referee_.Waives(kind)) {
    store.Prepare(static_cast<int64_t>(offset) + bytes);
    if (access == Access::kRead)
      ForgetSlack(static_cast<int64_t>(buffer.range.begin + first), bytes);
    return store.data() + offset;
  }
  const std::string what =
      bytes == 0 ? fmt::format("has an operand at byte {}", static_cast<int64_t>(first))
                 : fmt::format("{} bytes {} to {}", Verb(access), static_cast<int64_t>(first),
                               static_cast<int64_t>(first + bytes));
  const Space space = aicore::SpaceOf(buffer.range.begin);
  throw Fault{
      kind,
      fmt::format("{} of a buffer of {} bytes{}", what, buffer.range.end - buffer.range.begin,
                  space == Space::kUb ? "" : fmt::format(" in {}", WithArticle(space))),
      Note{LocationOf(buffer.made), "the buffer was made here"}};
}

uint8_t* LocalMemory::Check(const isa::Local& tensor, int64_t offset, int64_t bytes,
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
  return Fits(first, bytes, size) ? buffer.bytes + first
                                  : CheckBeyond(buffer, first, bytes, access);
}

uint8_t* LocalMemory::Touch(const isa::Local& tensor, int64_t offset, int64_t bytes,
                            Access access) {
  uint8_t* first = Check(tensor, offset, bytes, access);
  const auto address = static_cast<int64_t>(static_cast<uint64_t>(tensor.address) + offset);
  events_.Announce(LocalAccessed{{address, address + bytes}, access});
  return first;
}

void LocalMemory::UseScratch(const isa::Local& tensor) {
  Use(tensor, Access::kWrite);
  Touch(tensor, 0,
        std::clamp<int64_t>(BufferAt(tensor.buffer).range.end - tensor.address, 0, kBlockBytes),
        Access::kWrite);
}

void LocalMemory::Use(const isa::Local& tensor, Access access) {
  if (SpaceOf(tensor) != Space::kUb) RequireIn(Space::kUb, tensor);
  UseAnywhere(tensor, access, kBlockBytes);
}

void LocalMemory::UseAnywhere(const isa::Local& tensor, Access access, int64_t alignment) {
  Check(tensor, 0, 0, access);
  if (alignment == 0) alignment = AlignmentOf(SpaceOf(tensor));
  if ((tensor.address & (alignment - 1)) != 0)
    events_.Announce(OperandMisaligned{tensor.address, alignment});
}

}  // namespace foothill::aicore
