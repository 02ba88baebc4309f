// Cast, and the instructions that end in one.
#pragma once

#include "ascendc/kernel/mask.h"

namespace AscendC {

// The numbers are those of isa::Rounding.
enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD
};

template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, int64_t count,
          isa::Site site = isa::Here()) {
  isa::Cast({"Cast", site}, static_cast<isa::Rounding>(mode), dst.operand(), src.operand(),
            isa::Count(count));
}

// A repeat is 256 bytes of the wider type.
template <class T, class U, bool kSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, isa::Mask mask,
          int64_t repeats, const UnaryRepeatParams& params, isa::Site site = isa::Here()) {
  isa::Cast({"Cast", site}, static_cast<isa::Rounding>(mode),
            dst.operand(params.dstBlkStride, params.dstRepStride),
            src.operand(params.srcBlkStride, params.srcRepStride),
            mask.Repeated(repeats, kSetMask));
}

template <class From, class To, RoundMode kMode>
To ScalarCast(From value, isa::Site site = isa::Here()) {
  return isa::FromBits<To>(isa::ScalarCast({"ScalarCast", site}, static_cast<isa::Rounding>(kMode),
                                           isa::kElement<To>, isa::kElement<From>,
                                           isa::BitsOf(value)));
}

// After this call, a Cast from int32 to half multiplies by the scale.
inline void SetDeqScale(half scale, isa::Site site = isa::Here()) {
  isa::SetDeqScale({"SetDeqScale", site}, scale);
}

#define FOOTHILL_THEN_CAST(NAME, OP)                                                               \
  template <class T, class U>                                                                      \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,     \
            int64_t count, isa::Site site = isa::Here()) {                                         \
    isa::VectorThenCast({#NAME, site}, isa::Op::OP, dst.operand(), src0.operand(), src1.operand(), \
                        isa::Count(count));                                                        \
  }                                                                                                \
  template <class T, class U, bool kSetMask = true>                                                \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,     \
            isa::Mask mask, int64_t repeats, const BinaryRepeatParams& params,                     \
            isa::Site site = isa::Here()) {                                                        \
    isa::VectorThenCast({#NAME, site}, isa::Op::OP,                                                \
                        dst.operand(params.dstBlkStride, params.dstRepStride),                     \
                        src0.operand(params.src0BlkStride, params.src0RepStride),                  \
                        src1.operand(params.src1BlkStride, params.src1RepStride),                  \
                        mask.Repeated(repeats, kSetMask));                                         \
  }
FOOTHILL_THEN_CAST(AddReluCast, kAddRelu)
FOOTHILL_THEN_CAST(MulCast, kMul)
FOOTHILL_THEN_CAST(SubReluCast, kSubRelu)
#undef FOOTHILL_THEN_CAST

}  // namespace AscendC
