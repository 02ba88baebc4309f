// TPipe, and the buffers, queues and pools that it carves out of a core's memories.
#pragma once

#include "ascendc/kernel/sync.h"
#include "ascendc/kernel/tensor.h"

namespace foothill::isa {

class Pool;

// A queue's buffers lie where it delivers to, except that results wait where they were made.
constexpr Space SpaceOfQueue(AscendC::TPosition from, AscendC::TPosition to) {
  const bool is_at_start = to == AscendC::TPosition::GM || from == AscendC::TPosition::CO1;
  const Space space = SpaceAt(is_at_start ? from : to);
  return space == Space::kGm ? Space::kUb : space;
}

constexpr Route RouteOfQueue(AscendC::TPosition from, AscendC::TPosition to) {
  using Position = AscendC::TPosition;
  const Space space = SpaceOfQueue(from, to);
  if (space == Space::kL1) return to == Position::TSCM ? Route::kAnyPipes : Route::kL1;
  if (space != Space::kUb) return space == Space::kL0c ? Route::kL0c : Route::kL0;
  if (from == Position::GM && to == Position::VECIN) return Route::kIn;
  if ((from == Position::VECOUT && to == Position::GM) || from == Position::CO2) return Route::kOut;
  if (from == Position::VECIN && to == Position::VECOUT) return Route::kThrough;
  return from == Position::VECCALC && to == from ? Route::kVectorOnly : Route::kAnyPipes;
}

}  // namespace foothill::isa

namespace AscendC {

template <TPosition kPosition = TPosition::LCM>
class TBuf {
 public:
  template <class T>
  LocalTensor<T> Get() const {
    return LocalTensor<T>(span_);
  }

  template <class T>
  LocalTensor<T> Get(uint32_t count) const {
    return GetWithOffset<T>(count, 0);
  }

  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byte_offset) const {
    LocalTensor<T> tensor = Get<uint8_t>()[byte_offset].template ReinterpretCast<T>();
    tensor.SetSize(count);
    return tensor;
  }

  // A TBuf may be used like a queue of one buffer, but it orders nothing and is never freed.
  template <class T>
  LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <class T>
  void EnQue(const LocalTensor<T>& /*tensor*/) const {}
  template <class T>
  LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  template <class T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

 private:
  friend class isa::Pool;
  isa::Span span_;
};

// The depth is how many tensors may wait between EnQue and DeQue. InitBuffer says how many exist.
template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto kMask = 0>
class TQueBind {
 public:
  template <class T>
  LocalTensor<T> AllocTensor(isa::Site site = isa::Here()) {
    return LocalTensor<T>(isa::AllocTensor({"AllocTensor", site}, queue_));
  }

  template <class T>
  bool EnQue(const LocalTensor<T>& tensor, isa::Site site = isa::Here()) {
    isa::EnQue({"EnQue", site}, queue_, tensor.local());
    return true;
  }

  template <class T>
  LocalTensor<T> DeQue(isa::Site site = isa::Here()) {
    return LocalTensor<T>(isa::DeQue({"DeQue", site}, queue_));
  }

  // These forms are for a queue of depth 0, which is as deep as it has buffers.
  template <class T>
  void AllocTensor(LocalTensor<T>& tensor, isa::Site site = isa::Here()) {
    tensor = AllocTensor<T>(site);
  }

  template <class T>
  void DeQue(LocalTensor<T>& tensor, isa::Site site = isa::Here()) {
    tensor = DeQue<T>(site);
  }

  // A queue here takes none of the kernel's event ids, so this only waits for its pipes.
  void FreeAllEvent(isa::Site site = isa::Here()) { pipe_barrier(PIPE_ALL, site); }

  // These forms name positions of their own, and are taken to order every pipe.
  template <TPosition kUserFrom, TPosition kUserTo, class T>
  bool EnQue(const LocalTensor<T>& tensor, isa::Site site = isa::Here()) {
    pipe_barrier(PIPE_ALL, site);
    return EnQue(tensor, site);
  }

  template <TPosition kUserFrom, TPosition kUserTo, class T>
  LocalTensor<T> DeQue(isa::Site site = isa::Here()) {
    pipe_barrier(PIPE_ALL, site);
    return DeQue<T>(site);
  }

  template <class T>
  void FreeTensor(const LocalTensor<T>& tensor, isa::Site site = isa::Here()) {
    isa::FreeTensor({"FreeTensor", site}, queue_, tensor.local());
  }

  int32_t GetTensorCountInQue(isa::Site site = isa::Here()) const {
    return static_cast<int32_t>(isa::QueueState({"GetTensorCountInQue", site}, queue_).queued);
  }
  bool HasTensorInQue(isa::Site site = isa::Here()) const { return GetTensorCountInQue(site) > 0; }
  bool VacantInQue(isa::Site site = isa::Here()) const {
    return GetTensorCountInQue(site) < kDepth;
  }
  bool HasIdleBuffer(isa::Site site = isa::Here()) const {
    return isa::QueueState({"HasIdleBuffer", site}, queue_).idle > 0;
  }

 private:
  friend class isa::Pool;

  static constexpr isa::Space kSpace = isa::SpaceOfQueue(kFrom, kTo);
  static constexpr isa::Route kRoute = isa::RouteOfQueue(kFrom, kTo);

  int32_t queue_ = 0;
};

template <TPosition kPosition, int32_t kDepth, auto kMask = 0>
class TQue : public TQueBind<kPosition == TPosition::VECIN ? TPosition::GM : kPosition,
                             kPosition == TPosition::VECOUT ? TPosition::GM : kPosition, kDepth> {};

// A vector core fills this queue in L1, for a Matmul object.
template <TPosition kFrom, int32_t kDepth = 1, auto kMask = 0>
using TSCM = TQueBind<kFrom, TPosition::TSCM, kDepth, kMask>;

}  // namespace AscendC

namespace foothill::isa {

// The base of TPipe and TBufPool. Sizes round up to whole data blocks. The UB has functions of its
// own, as a launch takes a call of one to mean that its kernel needs vector cores.
class Pool {
 public:
  template <AscendC::TPosition kPosition>
  bool InitBuffer(AscendC::TBuf<kPosition>& buffer, int64_t bytes, Site site = Here()) {
    if constexpr (constexpr Space kSpace = SpaceOfQueue(kPosition, kPosition);
                  kSpace == Space::kUb) {
      buffer.span_ = MakeBuffer({"InitBuffer", site}, pool_, bytes);
    } else {
      buffer.span_ = MakeBufferIn({"InitBuffer", site}, kSpace, pool_, bytes);
    }
    return true;
  }

  template <AscendC::TPosition kFrom, AscendC::TPosition kTo, int32_t kDepth, auto kMask>
  bool InitBuffer(AscendC::TQueBind<kFrom, kTo, kDepth, kMask>& queue, int64_t buffers,
                  int64_t bytes_each, Site site = Here()) {
    const QueueShape shape{queue.kRoute, kDepth == 0 ? buffers : kDepth, buffers, bytes_each};
    if constexpr (SpaceOfQueue(kFrom, kTo) == Space::kUb) {
      queue.queue_ = MakeQueue({"InitBuffer", site}, &queue, pool_, shape);
    } else {
      queue.queue_ = MakeQueueIn({"InitBuffer", site}, queue.kSpace, &queue, pool_, shape);
    }
    return true;
  }

  bool InitBufPool(Pool& pool, int64_t bytes, Site site = Here()) {
    pool.pool_ = MakePoolIn({"InitBufPool", site}, pool.space_, &pool, pool_, bytes, /*share=*/0);
    return true;
  }

  // The new pool lies on top of `shared`.
  bool InitBufPool(Pool& pool, int64_t bytes, const Pool& shared, Site site = Here()) {
    pool.pool_ = MakePoolIn({"InitBufPool", site}, pool.space_, &pool, pool_, bytes, shared.pool_);
    return true;
  }

  void Reset(Site site = Here()) { ResetPool({"Reset", site}, pool_); }

 protected:
  Pool(int32_t pool, Space space) : pool_(pool), space_(space) {}

 private:
  int32_t pool_;
  Space space_;
};

}  // namespace foothill::isa

namespace AscendC {

template <TPosition kPosition, uint32_t kMostBuffers = 4>
class TBufPool : public isa::Pool {
 public:
  TBufPool() : Pool(-1, isa::SpaceOfQueue(kPosition, kPosition)) {}
};

// A new TPipe starts again from the bottom of each memory.
class TPipe : public isa::Pool {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor)
  TPipe(isa::Site site = isa::Here()) : Pool(0, isa::Space::kUb) {
    if (isa::InKernel()) Init(site);
  }
  ~TPipe() {
    if (isa::InKernel() && isa::Self()->pipe == this) isa::Self()->pipe = nullptr;
  }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;

  void Init(isa::Site site = isa::Here()) {
    Reset(site);
    *isa::Self() = {this, isa::Self()->system_workspace};
  }

  void Destroy(isa::Site site = isa::Here()) { Reset(site); }

  // Returns the lowest id that is not allocated. The id stays free.
  TEventID FetchEventID(HardEvent event, isa::Site site = isa::Here()) const {
    return static_cast<TEventID>(__builtin_ctz(~uint32_t{UsedIds(event, site)}));
  }

  template <HardEvent kEvent>
  TEventID FetchEventID(isa::Site site = isa::Here()) const {
    return FetchEventID(kEvent, site);
  }

  template <HardEvent kEvent>
  TEventID AllocEventID(isa::Site site = isa::Here()) {
    const TEventID id = FetchEventID(kEvent, site);
    if (id > EVENT_ID7) isa::Refuse({"AllocEventID", site}, "all 8 ids of this event are taken");
    UsedIds(kEvent, site) |= 1U << id;
    return id;
  }

  template <HardEvent kEvent>
  void ReleaseEventID(TEventID id, isa::Site site = isa::Here()) {
    UsedIds(kEvent, site) &= ~(1U << (id & 7));
  }

 private:
  static uint8_t& UsedIds(HardEvent event, isa::Site site) {
    if (!isa::InKernel()) isa::Refuse({"TPipe", site}, "");
    return isa::Self()->event_ids[static_cast<int>(event) & 63];
  }
};

// The tensor gets all of the UB that InitBuffer has not taken. Those bytes stay free.
template <class T, TPosition kPosition>
bool PopStackBuffer(LocalTensor<T>& tensor, isa::Site site = isa::Here()) {
  static_assert(isa::SpaceOfQueue(kPosition, kPosition) == isa::Space::kUb,
                "Foothill does not support PopStackBuffer outside the UB");
  tensor = LocalTensor<T>(isa::PopStackBuffer({"PopStackBuffer", site}));
  return tensor.GetSize() > 0;
}

inline void InitSocState(isa::Site site = isa::Here()) {
  isa::SetAtomic({"InitSocState", site}, isa::Atomic::kNone, {});
  isa::SetMaskCounts({"InitSocState", site}, /*counts=*/false);
}

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr(foothill::isa::Site site = foothill::isa::Here()) {
  if (!foothill::isa::InKernel() || foothill::isa::Self()->pipe == nullptr) {
    foothill::isa::Refuse({"GetTPipePtr", site}, "this block has no TPipe");
  }
  return static_cast<AscendC::TPipe*>(foothill::isa::Self()->pipe);
}

namespace AscendC {
using ::GetTPipePtr;
}
