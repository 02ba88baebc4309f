// Vector arithmetic, in count form and in mask form.
#pragma once

#include "ascendc/kernel/mask.h"

namespace AscendC {

#define FOOTHILL_UNARY(NAME, OP)                                                                   \
  template <class T>                                                                               \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count,                   \
            isa::Site site = isa::Here()) {                                                        \
    isa::Vector({#NAME, site}, isa::Op::OP, dst.operand(), src.operand(), {}, isa::Count(count));  \
  }                                                                                                \
  template <class T, bool kSetMask = true>                                                         \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa::Mask mask, int64_t repeats, \
            const UnaryRepeatParams& params, isa::Site site = isa::Here()) {                       \
    isa::Vector({#NAME, site}, isa::Op::OP, dst.operand(params.dstBlkStride, params.dstRepStride), \
                src.operand(params.srcBlkStride, params.srcRepStride), {},                         \
                mask.Repeated(repeats, kSetMask));                                                 \
  }
FOOTHILL_UNARY(Abs, kAbs)
FOOTHILL_UNARY(Exp, kExp)
FOOTHILL_UNARY(Ln, kLn)
FOOTHILL_UNARY(Not, kNot)
FOOTHILL_UNARY(Reciprocal, kReciprocal)
FOOTHILL_UNARY(Relu, kRelu)
FOOTHILL_UNARY(Rsqrt, kRsqrt)
FOOTHILL_UNARY(Sqrt, kSqrt)
#undef FOOTHILL_UNARY

// SRC is the sources' type: T, or U where half may accumulate into float.
#define FOOTHILL_BINARY(NAME, OP, SRC, ...)                                                        \
  template <__VA_ARGS__>                                                                           \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<SRC>& src0, const LocalTensor<SRC>& src1, \
            int64_t count, isa::Site site = isa::Here()) {                                         \
    isa::Vector({#NAME, site}, isa::Op::OP, dst.operand(), src0.operand(), src1.operand(),         \
                isa::Count(count));                                                                \
  }                                                                                                \
  template <__VA_ARGS__, bool kSetMask = true>                                                     \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<SRC>& src0, const LocalTensor<SRC>& src1, \
            isa::Mask mask, int64_t repeats, const BinaryRepeatParams& params,                     \
            isa::Site site = isa::Here()) {                                                        \
    isa::Vector({#NAME, site}, isa::Op::OP, dst.operand(params.dstBlkStride, params.dstRepStride), \
                src0.operand(params.src0BlkStride, params.src0RepStride),                          \
                src1.operand(params.src1BlkStride, params.src1RepStride),                          \
                mask.Repeated(repeats, kSetMask));                                                 \
  }
FOOTHILL_BINARY(Add, kAdd, T, class T)
FOOTHILL_BINARY(AddRelu, kAddRelu, T, class T)
FOOTHILL_BINARY(And, kAnd, T, class T)
FOOTHILL_BINARY(Div, kDiv, T, class T)
FOOTHILL_BINARY(FusedMulAdd, kFusedMulAdd, T, class T)
FOOTHILL_BINARY(FusedMulAddRelu, kFusedMulAddRelu, T, class T)
FOOTHILL_BINARY(Max, kMax, T, class T)
FOOTHILL_BINARY(Min, kMin, T, class T)
FOOTHILL_BINARY(Mul, kMul, T, class T)
FOOTHILL_BINARY(MulAddDst, kMulAddDst, U, class T, class U)
FOOTHILL_BINARY(Or, kOr, T, class T)
FOOTHILL_BINARY(Sub, kSub, T, class T)
FOOTHILL_BINARY(SubRelu, kSubRelu, T, class T)
#undef FOOTHILL_BINARY

#define FOOTHILL_WITH_SCALAR(NAME, OP, SRC, ...)                                                   \
  template <__VA_ARGS__, bool kSetMask = true>                                                     \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<SRC>& src, isa::Same<SRC> scalar,         \
            int64_t count, isa::Site site = isa::Here()) {                                         \
    isa::Vector({#NAME, site}, isa::Op::OP, dst.operand(), src.operand(),                          \
                isa::ScalarOperand(scalar), isa::Count(count));                                    \
  }                                                                                                \
  template <__VA_ARGS__, bool kSetMask = true>                                                     \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<SRC>& src, isa::Same<SRC> scalar,         \
            isa::Mask mask, int64_t repeats, const UnaryRepeatParams& params,                      \
            isa::Site site = isa::Here()) {                                                        \
    isa::Vector({#NAME, site}, isa::Op::OP, dst.operand(params.dstBlkStride, params.dstRepStride), \
                src.operand(params.srcBlkStride, params.srcRepStride), isa::ScalarOperand(scalar), \
                mask.Repeated(repeats, kSetMask));                                                 \
  }
FOOTHILL_WITH_SCALAR(Adds, kAdd, T, class T)
FOOTHILL_WITH_SCALAR(Axpy, kMulAddDst, U, class T, class U)
FOOTHILL_WITH_SCALAR(LeakyRelu, kLeakyRelu, T, class T)
FOOTHILL_WITH_SCALAR(Maxs, kMax, T, class T)
FOOTHILL_WITH_SCALAR(Mins, kMin, T, class T)
FOOTHILL_WITH_SCALAR(Muls, kMul, T, class T)
FOOTHILL_WITH_SCALAR(ShiftLeft, kShiftLeft, T, class T)
FOOTHILL_WITH_SCALAR(ShiftRight, kShiftRight, T, class T)
#undef FOOTHILL_WITH_SCALAR

// With `rounds`, a signed result gains the highest bit that was shifted out.
template <class T, bool kSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa::Same<T> shift,
                isa::Mask mask, int64_t repeats, const UnaryRepeatParams& params, bool rounds,
                isa::Site site = isa::Here()) {
  isa::Vector({"ShiftRight", site},
              rounds && std::is_signed_v<T> ? isa::Op::kShiftRightRounding : isa::Op::kShiftRight,
              dst.operand(params.dstBlkStride, params.dstRepStride),
              src.operand(params.srcBlkStride, params.srcRepStride), isa::ScalarOperand(shift),
              mask.Repeated(repeats, kSetMask));
}

template <class T>
void Duplicate(const LocalTensor<T>& dst, isa::Same<T> value, int64_t count,
               isa::Site site = isa::Here()) {
  isa::Vector({"Duplicate", site}, isa::Op::kCopy, dst.operand(), isa::ScalarOperand(value), {},
              isa::Count(count));
}

template <class T, bool kSetMask = true>
void Duplicate(const LocalTensor<T>& dst, isa::Same<T> value, isa::Mask mask, int64_t repeats,
               uint16_t block_stride, uint8_t repeat_stride, isa::Site site = isa::Here()) {
  isa::Vector({"Duplicate", site}, isa::Op::kCopy, dst.operand(block_stride, repeat_stride),
              isa::ScalarOperand(value), {}, mask.Repeated(repeats, kSetMask));
}

struct CopyRepeatParams {
  using Field = isa::Field<uint16_t>;

  CopyRepeatParams() = default;
  CopyRepeatParams(Field dst_block, Field src_block, Field dst_repeat, Field src_repeat)
      : dstStride(dst_block.value),
        srcStride(src_block.value),
        dstRepeatSize(dst_repeat.value),
        srcRepeatSize(src_repeat.value) {}

  uint16_t dstStride = 1;
  uint16_t srcStride = 1;
  uint16_t dstRepeatSize = 8;
  uint16_t srcRepeatSize = 8;
};

template <class T, bool kSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa::Mask mask, int64_t repeats,
          const CopyRepeatParams& params, isa::Site site = isa::Here()) {
  isa::Vector({"Copy", site}, isa::Op::kCopy, dst.operand(params.dstStride, params.dstRepeatSize),
              src.operand(params.srcStride, params.srcRepeatSize), {},
              mask.Repeated(repeats, kSetMask));
}

template <class T>
void ArithProgression(const LocalTensor<T>& dst, isa::Same<T> first, isa::Same<T> step,
                      int64_t count, isa::Site site = isa::Here()) {
  isa::ArithProgression({"ArithProgression", site}, dst.operand(), isa::BitsOf(first),
                        isa::BitsOf(step), isa::Count(count));
}

template <class T>
void Arange(const LocalTensor<T>& dst, isa::Same<T> first, isa::Same<T> step, int64_t count,
            isa::Site site = isa::Here()) {
  isa::ArithProgression({"Arange", site}, dst.operand(), isa::BitsOf(first), isa::BitsOf(step),
                        isa::Count(count));
}

// A lane that is masked out still uses up its number.
template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, isa::Same<T> first, isa::Mask mask, int64_t repeats,
                    uint16_t block_stride, uint8_t repeat_stride, isa::Site site = isa::Here()) {
  isa::ArithProgression({"CreateVecIndex", site}, dst.operand(block_stride, repeat_stride),
                        isa::BitsOf(first), isa::BitsOf<T>(1), mask.Repeated(repeats));
}

template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, isa::Same<T> first, int64_t count,
                    isa::Site site = isa::Here()) {
  isa::ArithProgression({"CreateVecIndex", site}, dst.operand(), isa::BitsOf(first),
                        isa::BitsOf<T>(1), isa::Count(count));
}

}  // namespace AscendC
