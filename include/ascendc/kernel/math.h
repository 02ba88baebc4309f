// The math library. Without a scratch tensor, a function takes its scratch from the unused UB.
#pragma once

#include "ascendc/kernel/tensor.h"

namespace AscendC {

#define FOOTHILL_MATH(NAME, OP)                                                                   \
  template <class T, bool kReuseSource = false>                                                   \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const LocalTensor<uint8_t>& /*scratch*/, int64_t count,                               \
            isa::Site site = isa::Here()) {                                                       \
    isa::Vector({#NAME, site}, isa::Op::OP, dst.operand(), src.operand(), {}, isa::Count(count)); \
  }                                                                                               \
  template <class T, bool kReuseSource = false>                                                   \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const LocalTensor<uint8_t>& scratch, isa::Site site = isa::Here()) {                  \
    NAME(dst, src, scratch, src.GetSize(), site);                                                 \
  }                                                                                               \
  template <class T, bool kReuseSource = false>                                                   \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count,                  \
            isa::Site site = isa::Here()) {                                                       \
    isa::NeedScratch({#NAME, site});                                                              \
    NAME(dst, src, LocalTensor<uint8_t>(), count, site);                                          \
  }                                                                                               \
  template <class T, bool kReuseSource = false>                                                   \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa::Site site = isa::Here()) { \
    NAME(dst, src, src.GetSize(), site);                                                          \
  }
FOOTHILL_MATH(Atan, kAtan)
FOOTHILL_MATH(Ceil, kCeil)
FOOTHILL_MATH(Cos, kCos)
FOOTHILL_MATH(Erf, kErf)
FOOTHILL_MATH(Floor, kFloor)
FOOTHILL_MATH(Log2, kLog2)
FOOTHILL_MATH(Log10, kLog10)
FOOTHILL_MATH(Round, kRint)
FOOTHILL_MATH(Sigmoid, kSigmoid)
FOOTHILL_MATH(Sign, kSign)
FOOTHILL_MATH(Sin, kSin)
FOOTHILL_MATH(Tan, kTan)
FOOTHILL_MATH(Tanh, kTanh)
FOOTHILL_MATH(Trunc, kTrunc)
#undef FOOTHILL_MATH

template <class T, bool kReuseSource = false>
void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count,
         isa::Site site = isa::Here()) {
  isa::Vector({"Log", site}, isa::Op::kLn, dst.operand(), src.operand(), {}, isa::Count(count));
}

// A and B are the operands' types; A_OPERAND and B_OPERAND describe `a` and `b`.
#define FOOTHILL_MATH2(NAME, OP, A, A_OPERAND, B, B_OPERAND)                                   \
  template <class T, bool kReuseSource = false>                                                \
  void NAME(const LocalTensor<T>& dst, const A& a, const B& b,                                 \
            const LocalTensor<uint8_t>& /*scratch*/, int64_t count,                            \
            isa::Site site = isa::Here()) {                                                    \
    isa::Vector({#NAME, site}, isa::Op::OP, dst.operand(), A_OPERAND, B_OPERAND,               \
                isa::Count(count));                                                            \
  }                                                                                            \
  template <class T, bool kReuseSource = false>                                                \
  void NAME(const LocalTensor<T>& dst, const A& a, const B& b, int64_t count,                  \
            isa::Site site = isa::Here()) {                                                    \
    isa::NeedScratch({#NAME, site});                                                           \
    NAME(dst, a, b, LocalTensor<uint8_t>(), count, site);                                      \
  }                                                                                            \
  template <class T, bool kReuseSource = false>                                                \
  void NAME(const LocalTensor<T>& dst, const A& a, const B& b, isa::Site site = isa::Here()) { \
    NAME(dst, a, b, dst.GetSize(), site);                                                      \
  }
FOOTHILL_MATH2(Fmod, kFmod, LocalTensor<T>, a.operand(), LocalTensor<T>, b.operand())
FOOTHILL_MATH2(Power, kPower, LocalTensor<T>, a.operand(), LocalTensor<T>, b.operand())
FOOTHILL_MATH2(Power, kPower, LocalTensor<T>, a.operand(), isa::Same<T>, isa::ScalarOperand(b))
FOOTHILL_MATH2(Power, kPower, isa::Same<T>, isa::ScalarOperand(a), LocalTensor<T>, b.operand())
FOOTHILL_MATH2(Xor, kXor, LocalTensor<T>, a.operand(), LocalTensor<T>, b.operand())
#undef FOOTHILL_MATH2

}  // namespace AscendC
