// Compare and Select. A comparison gives one bit for each element, the lowest bit first.
#pragma once

#include "ascendc/kernel/mask.h"

namespace AscendC {

// Numbered like isa::Comparison.
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };

// With VSEL_CMPMASK_SPR, every repeat uses the first repeat's bits.
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

template <class T, class U>
void Compare(const LocalTensor<U>& bits, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE mode, int64_t count, isa::Site site = isa::Here()) {
  isa::Compare({"Compare", site}, static_cast<isa::Comparison>(mode), bits.local(), src0.operand(),
               src1.operand(), isa::Count(count));
}

template <class T, class U, bool kSetMask = true>
void Compare(const LocalTensor<U>& bits, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE mode, isa::Mask mask, int64_t repeats, const BinaryRepeatParams& params,
             isa::Site site = isa::Here()) {
  isa::Compare({"Compare", site}, static_cast<isa::Comparison>(mode), bits.local(),
               src0.operand(params.src0BlkStride, params.src0RepStride),
               src1.operand(params.src1BlkStride, params.src1RepStride),
               mask.Repeated(repeats, kSetMask));
}

template <class T, class U>
void CompareScalar(const LocalTensor<U>& bits, const LocalTensor<T>& src, isa::Same<T> scalar,
                   CMPMODE mode, int64_t count, isa::Site site = isa::Here()) {
  isa::Compare({"CompareScalar", site}, static_cast<isa::Comparison>(mode), bits.local(),
               src.operand(), isa::ScalarOperand(scalar), isa::Count(count));
}

template <class T, class U, bool kSetMask = true>
void CompareScalar(const LocalTensor<U>& bits, const LocalTensor<T>& src, isa::Same<T> scalar,
                   CMPMODE mode, isa::Mask mask, int64_t repeats, const UnaryRepeatParams& params,
                   isa::Site site = isa::Here()) {
  isa::Compare({"CompareScalar", site}, static_cast<isa::Comparison>(mode), bits.local(),
               src.operand(params.srcBlkStride, params.srcRepStride), isa::ScalarOperand(scalar),
               mask.Repeated(repeats, kSetMask));
}

// A set bit takes the first source.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, int64_t count, isa::Site site = isa::Here()) {
  isa::Select({"Select", site}, dst.operand(), bits.local(), mode == SELMODE::VSEL_CMPMASK_SPR,
              src0.operand(), src1.operand(), isa::Count(count));
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src,
            isa::Same<T> scalar, SELMODE mode, int64_t count, isa::Site site = isa::Here()) {
  isa::Select({"Select", site}, dst.operand(), bits.local(), mode == SELMODE::VSEL_CMPMASK_SPR,
              src.operand(), isa::ScalarOperand(scalar), isa::Count(count));
}

template <class T, class U, bool kSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, isa::Mask mask, int64_t repeats,
            const BinaryRepeatParams& params, isa::Site site = isa::Here()) {
  isa::Select(
      {"Select", site}, dst.operand(params.dstBlkStride, params.dstRepStride), bits.local(),
      mode == SELMODE::VSEL_CMPMASK_SPR, src0.operand(params.src0BlkStride, params.src0RepStride),
      src1.operand(params.src1BlkStride, params.src1RepStride), mask.Repeated(repeats, kSetMask));
}

template <class T, class U, bool kSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src,
            isa::Same<T> scalar, SELMODE mode, isa::Mask mask, int64_t repeats,
            const BinaryRepeatParams& params, isa::Site site = isa::Here()) {
  isa::Select({"Select", site}, dst.operand(params.dstBlkStride, params.dstRepStride), bits.local(),
              mode == SELMODE::VSEL_CMPMASK_SPR,
              src.operand(params.src0BlkStride, params.src0RepStride), isa::ScalarOperand(scalar),
              mask.Repeated(repeats, kSetMask));
}

}  // namespace AscendC
