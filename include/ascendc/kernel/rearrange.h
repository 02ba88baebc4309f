// Instructions that move elements about within the UB: gathers, scatters, broadcasts, padding.
#pragma once

#include "ascendc/kernel/mask.h"
#include "ascendc/kernel_tiling/kernel_tiling.h"

namespace AscendC {

// The offsets and the base are in bytes.
template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& offsets, uint32_t base, int64_t count,
            isa::Site site = isa::Here()) {
  isa::Gather({"Gather", site}, dst.operand(), src.local(), offsets.local(), base,
              isa::Count(count));
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& offsets, uint32_t base, isa::Mask mask, int64_t repeats,
            uint16_t dst_repeat_stride, isa::Site site = isa::Here()) {
  isa::Gather({"Gather", site}, dst.operand(1, dst_repeat_stride), src.local(), offsets.local(),
              base, mask.Repeated(repeats));
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, uint32_t base, int64_t count,
             isa::Site site = isa::Here()) {
  isa::Scatter({"Scatter", site}, dst.local(), src.operand(), offsets.local(), base,
               isa::Count(count));
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, uint32_t base, isa::Mask mask, int64_t repeats,
             uint8_t src_repeat_stride, isa::Site site = isa::Here()) {
  isa::Scatter({"Scatter", site}, dst.local(), src.operand(1, src_repeat_stride), offsets.local(),
               base, mask.Repeated(repeats));
}

struct GatherRepeatParams {
  GatherRepeatParams() = default;
  GatherRepeatParams(isa::Field<uint8_t> block, isa::Field<uint8_t> repeat)
      : dstBlkStride(block.value), dstRepStride(repeat.value) {}

  uint8_t dstBlkStride = 1;
  uint8_t dstRepStride = 8;
};

// Each repeat takes 8 offsets, and copies the data block at each.
template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, int64_t repeats,
             const GatherRepeatParams& params, isa::Site site = isa::Here()) {
  isa::Gatherb({"Gatherb", site}, dst.operand(params.dstBlkStride, params.dstRepStride),
               src.local(), offsets.local(), repeats);
}

struct GatherMaskParams {
  GatherMaskParams() = default;
  GatherMaskParams(isa::Field<uint8_t> src_block, isa::Field<uint16_t> repeats,
                   isa::Field<uint16_t> src_repeat, isa::Field<uint8_t> pattern_repeat)
      : src0BlockStride(src_block.value),
        repeatTimes(repeats.value),
        src0RepeatStride(src_repeat.value),
        src1RepeatStride(pattern_repeat.value) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

// GatherMask keeps the elements whose bits are set, with no gaps between them. If `counted` is set,
// each repeat takes `mask` elements.
template <class T, class U>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern,
                bool counted, uint32_t mask, const GatherMaskParams& params, uint64_t& kept,
                isa::Site site = isa::Here()) {
  kept = isa::GatherMask(
      {"GatherMask", site}, dst.local(),
      src.operand(params.src0BlockStride, params.src0RepeatStride),
      {pattern.operand(1, params.src1RepeatStride), counted, mask, params.repeatTimes});
}

// Patterns 1 and 2 keep one of every two elements, 3 to 6 one of every four, and 7 keeps all.
template <class T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counted,
                uint32_t mask, const GatherMaskParams& params, uint64_t& kept,
                isa::Site site = isa::Here()) {
  kept = isa::GatherMask({"GatherMask", site}, dst.local(),
                         src.operand(params.src0BlockStride, params.src0RepeatStride),
                         {isa::ScalarOperand(pattern), counted, mask, params.repeatTimes});
}

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  BrcbRepeatParams(isa::Field<uint16_t> block, isa::Field<uint16_t> repeat)
      : dstBlkStride(block.value), dstRepStride(repeat.value) {}

  uint16_t dstBlkStride = 1;
  uint16_t dstRepStride = 8;
};

// Each repeat takes 8 elements, and fills a data block with each.
template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats,
          const BrcbRepeatParams& params, isa::Site site = isa::Here()) {
  isa::Brcb({"Brcb", site}, dst.operand(params.dstBlkStride, params.dstRepStride), src.local(),
            repeats);
}

template <class T, int32_t kRank, int32_t kAxis, bool kReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dst_shape,
               const uint32_t* src_shape, const LocalTensor<uint8_t>& scratch,
               isa::Site site = isa::Here()) {
  static_assert((kRank == 1 || kRank == 2) && kAxis >= 0 && kAxis < kRank,
                "Broadcast takes one or two dimensions");
  const isa::Call call = {"Broadcast", site};
  if (kRank == 2 && src_shape[kRank - 1 - kAxis] != dst_shape[kRank - 1 - kAxis]) {
    isa::Refuse(call, "the two shapes may differ only along the axis");
  }
  if (src_shape[kAxis] != 1 && src_shape[kAxis] != dst_shape[kAxis]) {
    isa::Refuse(call, "along the axis, the source's size must be 1");
  }
  const int64_t width = src_shape[kRank - 1];
  isa::Rows rows = {kRank == 2 ? dst_shape[0] : 1, kRank == 2 && src_shape[0] == 1 ? 0 : width,
                    width};
  rows.copies = width == 1 ? dst_shape[kRank - 1] : 1;
  isa::UseScratch(call, scratch.local());
  isa::BroadcastOrPad(call, dst.local(), src.local(), rows);
}

template <class T, int32_t kRank, int32_t kAxis, bool kReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dst_shape,
               const uint32_t* src_shape, isa::Site site = isa::Here()) {
  Broadcast<T, kRank, kAxis>(dst, src, dst_shape, src_shape, {}, site);
}

template <class T, int32_t kRank, int32_t kAxis, bool kReuseSource = false>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dst_shape,
               const uint32_t* src_shape, const LocalTensor<uint8_t>& scratch = {},
               isa::Site site = isa::Here()) {
  Broadcast<T, kRank, kAxis>(dst, src, dst_shape, src_shape, scratch, site);
}

struct PadParams {
  PadParams() = default;
  PadParams(isa::Field<uint16_t> left, isa::Field<uint16_t> right, isa::Field<int32_t> value)
      : leftPad(left.value), rightPad(right.value), padValue(value.value) {}

  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
  int32_t padValue = 0;
};

struct UnPadParams {
  UnPadParams() = default;
  UnPadParams(isa::Field<uint16_t> left, isa::Field<uint16_t> right)
      : leftPad(left.value), rightPad(right.value) {}

  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
};

template <class T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,
         const PadTiling& tiling, isa::Site site = isa::Here()) {
  isa::BroadcastOrPad({"Pad", site}, dst.local(), src.local(),
                      {tiling.srcHeight, tiling.srcWidth, tiling.srcOriWidth, params.leftPad,
                       params.rightPad, isa::BitsOf(static_cast<T>(params.padValue))});
}

template <class T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params,
           const UnPadTiling& tiling, isa::Site site = isa::Here()) {
  if (params.leftPad != 0) isa::Refuse({"UnPad", site}, "leftPad must be 0");
  isa::BroadcastOrPad(
      {"UnPad", site}, dst.local(), src.local(),
      {tiling.srcHeight, tiling.srcWidth, int64_t{tiling.srcWidth} - params.rightPad});
}

template <class T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,
         const LocalTensor<uint8_t>& scratch, const PadTiling& tiling,
         isa::Site site = isa::Here()) {
  isa::UseScratch({"Pad", site}, scratch.local());
  Pad(dst, src, params, tiling, site);
}

template <class T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params,
           const LocalTensor<uint8_t>& scratch, const UnPadTiling& tiling,
           isa::Site site = isa::Here()) {
  isa::UseScratch({"UnPad", site}, scratch.local());
  UnPad(dst, src, params, tiling, site);
}

}  // namespace AscendC
