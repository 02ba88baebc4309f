// Ordering between cores.
#pragma once

#include "ascendc/kernel/sync.h"

namespace AscendC {

// This joins the cores of the caller's kind, or with `false` those of both kinds.
template <bool kVectorOnly = true>
void SyncAll(isa::Site site = isa::Here()) {
  if constexpr (kVectorOnly) {
    isa::SyncAll({"SyncAll", site}, /*count=*/0);
  } else {
    isa::SyncAllCores({"SyncAll", site});
  }
}

// The core keeps the count itself, so the two workspaces are left alone, here and below.
template <bool kVectorOnly = true>
void SyncAll(const GlobalTensor<int32_t>& /*global*/, const LocalTensor<int32_t>& /*local*/,
             int64_t blocks = 0, isa::Site site = isa::Here()) {
  isa::SyncAll({"SyncAll", site}, blocks);
}

template <bool kVectorOnly = true>
void IBSet(const GlobalTensor<int32_t>& global, const LocalTensor<int32_t>& /*local*/,
           int64_t block, int64_t event, isa::Site site = isa::Here()) {
  isa::IBSet({"IBSet", site}, global.GetPhyAddr(), block, event);
}

template <bool kVectorOnly = true>
void IBWait(const GlobalTensor<int32_t>& global, const LocalTensor<int32_t>& /*local*/,
            int64_t block, int64_t event, isa::Site site = isa::Here()) {
  isa::IBWait({"IBWait", site}, global.GetPhyAddr(), block, event);
}

// These three functions chain the blocks in order, so that atomic adds come out the same on every
// run.
inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& /*global*/,
                                          const LocalTensor<int32_t>& /*local*/,
                                          isa::Site site = isa::Here()) {
  isa::PipeBarrier({"InitDetermineComputeWorkspace", site}, isa::Pipe::kAll);
}

inline void WaitPreBlock(const GlobalTensor<int32_t>& global, const LocalTensor<int32_t>& /*local*/,
                         isa::Site site = isa::Here()) {
  const int64_t block = GetBlockIdx(site);
  if (block > 0)
    isa::AwaitArrivals({"WaitPreBlock", site},
                       {global.GetPhyAddr(), /*id=*/block, /*arrivers=*/1, /*waiters=*/1},
                       /*waiter=*/0);
}

inline void NotifyNextBlock(const GlobalTensor<int32_t>& global,
                            const LocalTensor<int32_t>& /*local*/, isa::Site site = isa::Here()) {
  isa::Arrive({"NotifyNextBlock", site},
              {global.GetPhyAddr(), /*id=*/GetBlockIdx(site) + 1, /*arrivers=*/1, /*waiters=*/1},
              /*arriver=*/0);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE };

// Each block of one group waits for all the blocks of another.
template <PipeMode kMode>
class GroupBarrier {
 public:
  GroupBarrier(GM_ADDR workspace, uint32_t arrivers, uint32_t waiters)
      : rendezvous_{workspace, /*id=*/0, arrivers, waiters} {}

  void Arrive(uint32_t arriver, isa::Site site = isa::Here()) {
    isa::Arrive({"Arrive", site}, rendezvous_, arriver);
  }
  void Wait(uint32_t waiter, isa::Site site = isa::Here()) {
    isa::AwaitArrivals({"Wait", site}, rendezvous_, waiter);
  }

  // The workspace has 512 bytes for each member of the larger group.
  uint64_t GetWorkspaceLen() const {
    return 512 * (rendezvous_.arrivers > rendezvous_.waiters ? rendezvous_.arrivers
                                                             : rendezvous_.waiters);
  }

 private:
  isa::Rendezvous rendezvous_;
};

// The flag is set once kPipe has done its work. Mode 0 joins all cores of the caller's kind, mode 1
// a block's vector cores, mode 2 those and its cube core, and mode 4 one of them and the cube core.
template <uint8_t kMode, pipe_t kPipe>
void CrossCoreSetFlag(uint16_t id, isa::Site site = isa::Here()) {
  isa::CrossCoreSetFlag({"CrossCoreSetFlag", site}, kMode, static_cast<isa::Pipe>(kPipe), id);
}

// A wait takes the next flag with this id, whichever mode has set it.
template <uint8_t kMode = 0, pipe_t kPipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t id, isa::Site site = isa::Here()) {
  isa::CrossCoreWaitFlag({"CrossCoreWaitFlag", site}, id);
}

}  // namespace AscendC

// These two are the older spellings. The word has the mode in bits 4 and 5, and the id from bit 8.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t word,
                                 foothill::isa::Site site = foothill::isa::Here()) {
  foothill::isa::CrossCoreSetFlag(
      {"ffts_cross_core_sync", site}, static_cast<int64_t>(word >> 4 & 3),
      static_cast<foothill::isa::Pipe>(pipe), static_cast<int64_t>(word >> 8 & 15));
}

inline void wait_flag_dev(int64_t id, foothill::isa::Site site = foothill::isa::Here()) {
  foothill::isa::CrossCoreWaitFlag({"wait_flag_dev", site}, id);
}

// The core counts the flags itself, so it needs no memory for them.
inline void set_ffts_base_addr(uint64_t /*address*/) {}

namespace AscendC {
inline void SetSyncBaseAddr(uint64_t /*address*/) {}
}  // namespace AscendC
