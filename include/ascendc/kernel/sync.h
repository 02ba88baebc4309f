// A block's place in the launch, and the ordering of its pipes.
#pragma once

#include "ascendc/kernel/tensor.h"

inline void set_flag(pipe_t from, pipe_t to, int64_t id,
                     foothill::isa::Site site = foothill::isa::Here()) {
  foothill::isa::SetFlag({"SetFlag", site}, static_cast<foothill::isa::Pipe>(from),
                         static_cast<foothill::isa::Pipe>(to), id);
}

inline void wait_flag(pipe_t from, pipe_t to, int64_t id,
                      foothill::isa::Site site = foothill::isa::Here()) {
  foothill::isa::WaitFlag({"WaitFlag", site}, static_cast<foothill::isa::Pipe>(from),
                          static_cast<foothill::isa::Pipe>(to), id);
}

inline void pipe_barrier(pipe_t pipe, foothill::isa::Site site = foothill::isa::Here()) {
  foothill::isa::PipeBarrier({"PipeBarrier", site}, static_cast<foothill::isa::Pipe>(pipe));
}

inline int64_t get_block_idx(foothill::isa::Site site = foothill::isa::Here()) {
  return foothill::isa::GetBlockIdx({"GetBlockIdx", site}) /
         foothill::isa::GetTaskRation({"GetBlockIdx", site});
}

inline int64_t get_subblockid(foothill::isa::Site site = foothill::isa::Here()) {
  return foothill::isa::GetSubBlockIdx({"GetSubBlockIdx", site});
}

inline int64_t get_subblockdim(foothill::isa::Site site = foothill::isa::Here()) {
  return foothill::isa::GetTaskRation({"GetTaskRation", site});
}

inline int64_t get_block_num(foothill::isa::Site site = foothill::isa::Here()) {
  return foothill::isa::GetBlockNum({"GetBlockNum", site});
}

// The virtual core has no cache, so the cache instructions do nothing.
inline void dcci(const void* /*address*/, uint64_t /*extent*/, uint64_t /*destination*/ = 0) {}

namespace AscendC {

// The vector cores of a mixed launch are numbered through all its blocks.
inline int64_t GetBlockIdx(isa::Site site = isa::Here()) {
  return isa::GetBlockIdx({"GetBlockIdx", site});
}
inline int64_t GetBlockNum(isa::Site site = isa::Here()) { return get_block_num(site); }

// These give the number of cores of this kind in a block, and this core's place among them.
inline int64_t GetTaskRation(isa::Site site = isa::Here()) { return get_subblockdim(site); }
inline int64_t GetTaskRatio(isa::Site site = isa::Here()) { return get_subblockdim(site); }
inline int64_t GetSubBlockNum(isa::Site site = isa::Here()) { return get_subblockdim(site); }
inline int64_t GetSubBlockIdx(isa::Site site = isa::Here()) { return get_subblockid(site); }

// In a file with no cube code, `foothill cc` puts these two where a constant may be needed.
constexpr int64_t FoothillOneCore() { return 1; }
constexpr int64_t FoothillFirstCore() { return 0; }

// The core has no clock: this counts the block's instructions.
inline int64_t GetSystemCycle(isa::Site site = isa::Here()) {
  return isa::GetSystemCycle({"GetSystemCycle", site});
}

#define FOOTHILL_EVENT(FROM, TO) FROM##_##TO = (8 * static_cast<int>(PIPE_##FROM) + PIPE_##TO)
enum class HardEvent : uint8_t {
  FOOTHILL_EVENT(S, V),
  FOOTHILL_EVENT(S, MTE2),
  FOOTHILL_EVENT(S, MTE3),
  FOOTHILL_EVENT(V, S),
  FOOTHILL_EVENT(V, V),
  FOOTHILL_EVENT(V, MTE2),
  FOOTHILL_EVENT(V, MTE3),
  FOOTHILL_EVENT(MTE2, S),
  FOOTHILL_EVENT(MTE2, V),
  FOOTHILL_EVENT(MTE2, MTE3),
  FOOTHILL_EVENT(MTE2, MTE2),
  FOOTHILL_EVENT(MTE3, MTE3),
  FOOTHILL_EVENT(MTE3, S),
  FOOTHILL_EVENT(MTE3, V),
  FOOTHILL_EVENT(MTE3, MTE2),
  FOOTHILL_EVENT(MTE2, MTE1),
  FOOTHILL_EVENT(MTE1, MTE2),
  FOOTHILL_EVENT(MTE1, M),
  FOOTHILL_EVENT(M, MTE1),
  FOOTHILL_EVENT(M, FIX),
  FOOTHILL_EVENT(FIX, M),
  FOOTHILL_EVENT(MTE2, M),
  FOOTHILL_EVENT(M, MTE2),
  FOOTHILL_EVENT(FIX, MTE2),
  FOOTHILL_EVENT(MTE2, FIX),
  FOOTHILL_EVENT(M, V),
  FOOTHILL_EVENT(V, M),
  FOOTHILL_EVENT(MTE1, V),
  FOOTHILL_EVENT(V, MTE1),
  FOOTHILL_EVENT(MTE3, MTE1),
  FOOTHILL_EVENT(MTE1, MTE3),
  FOOTHILL_EVENT(FIX, MTE3),
  FOOTHILL_EVENT(MTE3, FIX),
  FOOTHILL_EVENT(FIX, MTE1),
  FOOTHILL_EVENT(MTE1, FIX),
  FOOTHILL_EVENT(FIX, S),
  FOOTHILL_EVENT(M, S),
  FOOTHILL_EVENT(FIX, FIX),
};
#undef FOOTHILL_EVENT

using TEventID = int8_t;

template <HardEvent kEvent>
void SetFlag(int64_t id, isa::Site site = isa::Here()) {
  constexpr int kPipes = static_cast<int>(kEvent);
  set_flag(static_cast<pipe_t>(kPipes / 8), static_cast<pipe_t>(kPipes % 8), id, site);
}

template <HardEvent kEvent>
void WaitFlag(int64_t id, isa::Site site = isa::Here()) {
  constexpr int kPipes = static_cast<int>(kEvent);
  wait_flag(static_cast<pipe_t>(kPipes / 8), static_cast<pipe_t>(kPipes % 8), id, site);
}

template <pipe_t kPipe>
void PipeBarrier(isa::Site site = isa::Here()) {
  pipe_barrier(kPipe, site);
}

template <pipe_t kFrom, pipe_t kTo>
class TQueSync {
 public:
  void SetFlag(int64_t id, isa::Site site = isa::Here()) { set_flag(kFrom, kTo, id, site); }
  void WaitFlag(int64_t id, isa::Site site = isa::Here()) { wait_flag(kFrom, kTo, id, site); }
};

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine kExtent, DcciDst kDestination = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& /*tensor*/) {}
inline void DataCachePreload(const GlobalTensor<uint64_t>& /*tensor*/, int64_t /*offset*/) {}
inline void ICachePreLoad(int64_t /*length*/) {}

}  // namespace AscendC

namespace foothill::isa {

// This type lets the oldest kernels read block_idx and block_num as variables.
template <int64_t (*kRead)(Site)>
struct LaunchVariable {
  operator int64_t() const { return kRead(Here()); }  // NOLINT(google-explicit-constructor)
};

}  // namespace foothill::isa

inline constexpr foothill::isa::LaunchVariable<get_block_idx> block_idx{};
inline constexpr foothill::isa::LaunchVariable<get_block_num> block_num{};
