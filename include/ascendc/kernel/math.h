// The math library. Without a scratch tensor, a function takes its scratch from the unused UB.
// The options, such as isReuseSource and highPrecision, change no result here.
#pragma once

#include "ascendc/kernel/tensor.h"

namespace foothill::isa {

using ScratchTensor = AscendC::LocalTensor<uint8_t>;

inline void TakeScratch(const Call& call, const ScratchTensor* given) {
  given == nullptr ? NeedScratch(call) : UseScratch(call, given->local());
}

inline void Library(const Call& call, Op op, const Operand& dst, const Operand& a, const Operand& b,
                    const ScratchTensor* scratch, int64_t count) {
  TakeScratch(call, scratch);
  Vector(call, op, dst, a, b, Count(count));
}

inline void GatedLibrary(const Call& call, Op op, const Operand& dst, const Operand& value,
                         const Operand& gate, float parameter, const ScratchTensor* scratch,
                         int64_t count) {
  TakeScratch(call, scratch);
  Gate(call, op, dst, value, gate, parameter, Count(count));
}

}  // namespace foothill::isa

namespace AscendC {

#define FOOTHILL_LIST(...) __VA_ARGS__

// The four forms of a function: with and without scratch, and with a count or over all of WHOLE.
// PARAMETERS come after dst, and RUN's ARGUMENTS after its dst.
#define FOOTHILL_FORMS(NAME, RUN, OP, WHOLE, PARAMETERS, ARGUMENTS)                                \
  template <class T, bool... kOptions>                                                             \
  void NAME(const LocalTensor<T>& dst, FOOTHILL_LIST PARAMETERS,                                   \
            const isa::ScratchTensor& scratch, int64_t count, isa::Site site = isa::Here()) {      \
    isa::RUN({#NAME, site}, isa::Op::OP, dst.operand(), FOOTHILL_LIST ARGUMENTS, &scratch, count); \
  }                                                                                                \
  template <class T, bool... kOptions>                                                             \
  void NAME(const LocalTensor<T>& dst, FOOTHILL_LIST PARAMETERS,                                   \
            const isa::ScratchTensor& scratch, isa::Site site = isa::Here()) {                     \
    isa::RUN({#NAME, site}, isa::Op::OP, dst.operand(), FOOTHILL_LIST ARGUMENTS, &scratch,         \
             (WHOLE).GetSize());                                                                   \
  }                                                                                                \
  template <class T, bool... kOptions>                                                             \
  void NAME(const LocalTensor<T>& dst, FOOTHILL_LIST PARAMETERS, int64_t count,                    \
            isa::Site site = isa::Here()) {                                                        \
    isa::RUN({#NAME, site}, isa::Op::OP, dst.operand(), FOOTHILL_LIST ARGUMENTS, nullptr, count);  \
  }                                                                                                \
  template <class T, bool... kOptions>                                                             \
  void NAME(const LocalTensor<T>& dst, FOOTHILL_LIST PARAMETERS, isa::Site site = isa::Here()) {   \
    isa::RUN({#NAME, site}, isa::Op::OP, dst.operand(), FOOTHILL_LIST ARGUMENTS, nullptr,          \
             (WHOLE).GetSize());                                                                   \
  }

#define FOOTHILL_MATH(NAME, OP) \
  FOOTHILL_FORMS(NAME, Library, OP, src, (const LocalTensor<T>& src), (src.operand(), {}))
FOOTHILL_MATH(Acos, kAcos)
FOOTHILL_MATH(Acosh, kAcosh)
FOOTHILL_MATH(Asin, kAsin)
FOOTHILL_MATH(Asinh, kAsinh)
FOOTHILL_MATH(Atan, kAtan)
FOOTHILL_MATH(Atanh, kAtanh)
FOOTHILL_MATH(Ceil, kCeil)
FOOTHILL_MATH(Cos, kCos)
FOOTHILL_MATH(Cosh, kCosh)
FOOTHILL_MATH(Digamma, kDigamma)
FOOTHILL_MATH(Erf, kErf)
FOOTHILL_MATH(Erfc, kErfc)
FOOTHILL_MATH(FasterGelu, kFasterGelu)
FOOTHILL_MATH(FasterGeluV2, kFasterGeluV2)
FOOTHILL_MATH(Floor, kFloor)
FOOTHILL_MATH(Frac, kFrac)
FOOTHILL_MATH(Gelu, kGelu)
FOOTHILL_MATH(Lgamma, kLgamma)
FOOTHILL_MATH(Log2, kLog2)
FOOTHILL_MATH(Log10, kLog10)
FOOTHILL_MATH(Rint, kRint)
FOOTHILL_MATH(Round, kRint)
FOOTHILL_MATH(Sigmoid, kSigmoid)
FOOTHILL_MATH(Sign, kSign)
FOOTHILL_MATH(Sin, kSin)
FOOTHILL_MATH(Sinh, kSinh)
FOOTHILL_MATH(Tan, kTan)
FOOTHILL_MATH(Tanh, kTanh)
FOOTHILL_MATH(Trunc, kTrunc)
#undef FOOTHILL_MATH

#define FOOTHILL_MATH2(NAME, OP)                                                             \
  FOOTHILL_FORMS(NAME, Library, OP, dst, (const LocalTensor<T>& a, const LocalTensor<T>& b), \
                 (a.operand(), b.operand()))
FOOTHILL_MATH2(Fmod, kFmod)
FOOTHILL_MATH2(Hypot, kHypot)
FOOTHILL_MATH2(Power, kPower)
FOOTHILL_MATH2(Xor, kXor)
#undef FOOTHILL_MATH2

FOOTHILL_FORMS(Power, Library, kPower, dst, (const LocalTensor<T>& base, isa::Same<T> exponent),
               (base.operand(), isa::ScalarOperand(exponent)))
FOOTHILL_FORMS(Power, Library, kPower, dst, (isa::Same<T> base, const LocalTensor<T>& exponent),
               (isa::ScalarOperand(base), exponent.operand()))

// These functions multiply the first source by the activation of the second.
FOOTHILL_FORMS(GeGLU, GatedLibrary, kGelu, value,
               (const LocalTensor<T>& value, const LocalTensor<T>& gate),
               (value.operand(), gate.operand(), 0))
FOOTHILL_FORMS(ReGlu, GatedLibrary, kRelu, value,
               (const LocalTensor<T>& value, const LocalTensor<T>& gate),
               (value.operand(), gate.operand(), 0))
FOOTHILL_FORMS(SwiGLU, GatedLibrary, kSwish, value,
               (const LocalTensor<T>& value, const LocalTensor<T>& gate, float beta),
               (value.operand(), gate.operand(), beta))
#undef FOOTHILL_FORMS
#undef FOOTHILL_LIST

// The functions below need no scratch from the UB.

template <class T, bool kReuseSource = false>
void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count,
         isa::Site site = isa::Here()) {
  isa::Vector({"Log", site}, isa::Op::kLn, dst.operand(), src.operand(), {}, isa::Count(count));
}

template <class T, bool kReuseSource = false>
void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa::Site site = isa::Here()) {
  Log(dst, src, src.GetSize(), site);
}

template <class T, uint8_t kTaylorTerms, bool kReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const isa::ScratchTensor& scratch,
         int64_t count, isa::Site site = isa::Here()) {
  isa::Library({"Exp", site}, isa::Op::kExp, dst.operand(), src.operand(), {}, &scratch, count);
}

template <class T, uint8_t kTaylorTerms, bool kReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count,
         isa::Site site = isa::Here()) {
  Exp<T, kTaylorTerms>(dst, src, isa::ScratchTensor(), count, site);
}

template <class T, class U, bool kReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, isa::Same<U> scalar,
          const isa::ScratchTensor& scratch, int64_t count, isa::Site site = isa::Here()) {
  isa::Library({"Axpy", site}, isa::Op::kMulAddDst, dst.operand(), src.operand(),
               isa::ScalarOperand(scalar), &scratch, count);
}

template <class T, bool kReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, isa::Same<T> beta,
           isa::Site site = isa::Here()) {
  isa::Vector({"Swish", site}, isa::Op::kSwish, dst.operand(), src.operand(),
              isa::ScalarOperand(beta), isa::Count(count));
}

template <class T, bool kReuseSource = false>
void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count,
          isa::Site site = isa::Here()) {
  isa::Vector({"Silu", site}, isa::Op::kSwish, dst.operand(), src.operand(),
              isa::ScalarOperand<T>(1), isa::Count(count));
}

#define FOOTHILL_CLAMP(NAME, OP)                                                      \
  template <class T, bool kReuseSource = false>                                       \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src,                     \
            const isa::ScratchTensor& scratch, isa::Same<T> bound, int64_t count,     \
            isa::Site site = isa::Here()) {                                           \
    isa::Library({#NAME, site}, isa::Op::OP, dst.operand(), src.operand(),            \
                 isa::ScalarOperand(bound), &scratch, count);                         \
  }                                                                                   \
  template <class T, bool kReuseSource = false>                                       \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa::Same<T> bound, \
            int64_t count, isa::Site site = isa::Here()) {                            \
    NAME(dst, src, isa::ScratchTensor(), bound, count, site);                         \
  }
FOOTHILL_CLAMP(ClampMax, kMin)
FOOTHILL_CLAMP(ClampMin, kMax)
#undef FOOTHILL_CLAMP

}  // namespace AscendC
