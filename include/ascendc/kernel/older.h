// Names that kernels of 2023 use, and that later toolkits have dropped or hidden.
#pragma once

#include "ascendc/kernel/copy.h"
#include "ascendc/kernel/scalar.h"
#include "ascendc/kernel/sort.h"
#include "ascendc/kernel/sync.h"

namespace AscendC {

// Returns where this block's elements start, if each block has `count` of them.
template <class T>
GM_ADDR ParamOffset(GM_ADDR address, int64_t count, isa::Site site = isa::Here()) {
  return address +
         isa::GetBlockIdx({"ParamOffset", site}) * count * static_cast<int64_t>(sizeof(T));
}

// These two were the names of ProposalConcat and ProposalExtract.
template <class T>
void Concat(const LocalTensor<T>& proposals, const LocalTensor<T>& src, int64_t repeats,
            int32_t field, isa::Site site = isa::Here()) {
  ProposalConcat(proposals, src, repeats, field, site);
}

template <class T>
void Extract(const LocalTensor<T>& dst, const LocalTensor<T>& proposals, int64_t repeats,
             int32_t field, isa::Site site = isa::Here()) {
  ProposalExtract(dst, proposals, repeats, field, site);
}

}  // namespace AscendC

// Returns an address in the UB, for a cast to a pointer.
inline uint64_t get_imm(int64_t offset, foothill::isa::Site site = foothill::isa::Here()) {
  return AscendC::LocalTensor<uint8_t>(AscendC::TPosition::VECCALC, offset, 0, site)
      .GetPhyAddr(0, site);
}

// The length and the gaps count data blocks.
inline void copy_gm_to_ubuf(__ubuf__ void* to, const __gm__ void* from, uint8_t /*stream*/,
                            uint16_t rows, uint16_t length, uint16_t from_gap, uint16_t to_gap,
                            foothill::isa::Site site = foothill::isa::Here()) {
  const auto offset = static_cast<int64_t>(reinterpret_cast<uintptr_t>(to) - get_imm(0, site));
  const int64_t blocks = rows == 0 ? 0 : int64_t{rows} * (length + to_gap) - to_gap;
  const AscendC::LocalTensor<uint8_t> local(AscendC::TPosition::VECCALC, offset,
                                            blocks * AscendC::ONE_BLK_SIZE, site);
  AscendC::GlobalTensor<uint8_t> global;
  global.SetGlobalBuffer(static_cast<uint8_t*>(const_cast<void*>(from)));
  AscendC::DataCopy(local, global, AscendC::DataCopyParams{rows, length, from_gap, to_gap}, site);
}
