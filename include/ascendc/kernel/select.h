// Compare and Select. A comparison gives one bit for each element, the lowest bit first.
#pragma once

#include "ascendc/kernel/mask.h"

namespace AscendC {

// The numbers are those of isa::Comparison.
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

// The functions below use the compare mask, a register of 16 bytes.

template <class T>
void GetCmpMask(const LocalTensor<T>& dst, isa::Site site = isa::Here()) {
  const isa::Call call = {"GetCmpMask", site};
  isa::Permute(call, dst.template ReinterpretCast<uint8_t>().local(), isa::CompareMask(call),
               {/*count=*/16, /*to_stride=*/1, /*from_stride=*/1});
}

template <class T>
void SetCmpMask(const LocalTensor<T>& src, isa::Site site = isa::Here()) {
  const isa::Call call = {"SetCmpMask", site};
  isa::Permute(call, isa::CompareMask(call), src.template ReinterpretCast<uint8_t>().local(),
               {/*count=*/16, /*to_stride=*/1, /*from_stride=*/1});
}

// This form compares one repeat.
template <class T, bool kSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, isa::Mask mask,
             const BinaryRepeatParams& params, isa::Site site = isa::Here()) {
  const isa::Call call = {"Compare", site};
  isa::Compare(call, static_cast<isa::Comparison>(mode), isa::CompareMask(call),
               src0.operand(params.src0BlkStride, params.src0RepStride),
               src1.operand(params.src1BlkStride, params.src1RepStride),
               mask.Repeated(1, kSetMask));
}

// The register holds the bits for VSEL_CMPMASK_SPR, and else their address, from GetPhyAddr.
template <class T, SELMODE kMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            int64_t repeats, const BinaryRepeatParams& params, isa::Site site = isa::Here()) {
  static_assert(kMode != SELMODE::VSEL_TENSOR_SCALAR_MODE, "this form selects between two tensors");
  const isa::Call call = {"Select", site};
  isa::Local bits = isa::CompareMask(call);
  if (kMode == SELMODE::VSEL_TENSOR_TENSOR_MODE) {
    uint64_t address = 0;
    isa::Load(call, {bits}, sizeof address, &address);
    bits = isa::LocalAt(call, address);
  }
  isa::Select(call, dst.operand(params.dstBlkStride, params.dstRepStride), bits,
              kMode == SELMODE::VSEL_CMPMASK_SPR,
              src0.operand(params.src0BlkStride, params.src0RepStride),
              src1.operand(params.src1BlkStride, params.src1RepStride),
              {isa::Lanes::Form::kRegister, /*low=*/0, /*high=*/0, repeats});
}

// The register holds the scalar that a clear bit takes.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src,
            int64_t repeats, const BinaryRepeatParams& params, isa::Site site = isa::Here()) {
  T scalar;
  isa::Load({"Select", site}, {isa::CompareMask({"Select", site})}, sizeof scalar, &scalar);
  Select<T, U, false>(dst, bits, src, scalar, SELMODE::VSEL_TENSOR_SCALAR_MODE, MASK_PLACEHOLDER,
                      repeats, params, site);
}

}  // namespace AscendC
