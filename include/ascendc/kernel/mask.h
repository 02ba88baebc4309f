// The mask form of vector instructions. A repeat is 256 bytes, or 8 data blocks. Strides count data
// blocks, from start to start. With `false` for kSetMask, an instruction uses the mask set earlier.
#pragma once

#include "ascendc/kernel/tensor.h"

namespace AscendC {

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  UnaryRepeatParams(isa::Field<uint16_t> dst_block, isa::Field<uint16_t> src_block,
                    isa::Field<uint8_t> dst_repeat, isa::Field<uint8_t> src_repeat)
      : dstBlkStride(dst_block.value),
        srcBlkStride(src_block.value),
        dstRepStride(dst_repeat.value),
        srcRepStride(src_repeat.value) {}

  uint16_t dstBlkStride = 1;
  uint16_t srcBlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t srcRepStride = 8;
};

struct BinaryRepeatParams {
  using Field = isa::Field<uint8_t>;

  BinaryRepeatParams() = default;
  BinaryRepeatParams(Field dst_block, Field src0_block, Field src1_block, Field dst_repeat,
                     Field src0_repeat, Field src1_repeat)
      : dstBlkStride(dst_block.value),
        src0BlkStride(src0_block.value),
        src1BlkStride(src1_block.value),
        dstRepStride(dst_repeat.value),
        src0RepStride(src0_repeat.value),
        src1RepStride(src1_repeat.value) {}

  uint8_t dstBlkStride = 1;
  uint8_t src0BlkStride = 1;
  uint8_t src1BlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t src0RepStride = 8;
  uint8_t src1RepStride = 8;
};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

template <class T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, isa::Site site = isa::Here()) {
  isa::SetVectorMask({"SetVectorMask", site}, {isa::Lanes::Form::kBits, low, high});
}

template <class T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t length, isa::Site site = isa::Here()) {
  isa::SetVectorMask({"SetVectorMask", site}, {isa::Lanes::Form::kLeading, length});
}

inline void ResetMask(isa::Site site = isa::Here()) {
  isa::SetVectorMask({"ResetMask", site}, {isa::Lanes::Form::kBits, FULL_MASK, FULL_MASK});
}

// Until SetMaskNorm, the mask is a count of all elements, and the repeats follow from it.
inline void SetMaskCount(isa::Site site = isa::Here()) {
  isa::SetMaskCounts({"SetMaskCount", site}, /*counts=*/true);
}
inline void SetMaskNorm(isa::Site site = isa::Here()) {
  isa::SetMaskCounts({"SetMaskNorm", site}, /*counts=*/false);
}

struct AscendCUtils {
  static constexpr int32_t GetBitSize(int32_t bytes) { return 8 * bytes; }

  template <class T>
  static void SetMask(uint64_t high, uint64_t low, isa::Site site = isa::Here()) {
    SetVectorMask<T>(high, low, site);
  }
  template <class T>
  static void SetMask(uint64_t length, isa::Site site = isa::Here()) {
    SetVectorMask<T>(length, site);
  }
  static void ResetMask(isa::Site site = isa::Here()) { AscendC::ResetMask(site); }
};

}  // namespace AscendC
