// What `dst = a + b` and `bits = a < b` are made of, for tensors in the UB.
#pragma once

#include "ascendc/kernel/describe.h"

namespace AscendC {
template <class T>
class LocalTensor;
}

namespace foothill::isa {

// An operator can have no default argument, so converting its operand takes the caller's line.
template <class T>
struct Term {
  // NOLINTNEXTLINE(google-explicit-constructor)
  Term(const AscendC::LocalTensor<T>& tensor, Site caller = Here())
      : operand(tensor.operand()), count(tensor.GetSize()), site(caller) {}

  Operand operand;
  int64_t count;
  Site site;
};

// How is an Op or a Comparison. Nothing runs until this is assigned.
template <class T, class How>
struct [[nodiscard]] Expression {
  const char* name;
  How how;
  Term<T> a;
  Term<T> b;
};

template <class T>
class WithOperators {
#define FOOTHILL_OPERATOR_ON_TENSORS(SYMBOL, HOW, WHICH)            \
  friend Expression<T, HOW> operator SYMBOL(Term<T> a, Term<T> b) { \
    return {"operator" #SYMBOL, HOW::WHICH, a, b};                  \
  }
  FOOTHILL_OPERATOR_ON_TENSORS(+, Op, kAdd)
  FOOTHILL_OPERATOR_ON_TENSORS(-, Op, kSub)
  FOOTHILL_OPERATOR_ON_TENSORS(*, Op, kMul)
  FOOTHILL_OPERATOR_ON_TENSORS(/, Op, kDiv)
  FOOTHILL_OPERATOR_ON_TENSORS(&, Op, kAnd)
  FOOTHILL_OPERATOR_ON_TENSORS(|, Op, kOr)
  FOOTHILL_OPERATOR_ON_TENSORS(<, Comparison, kLess)
  FOOTHILL_OPERATOR_ON_TENSORS(>, Comparison, kGreater)
  FOOTHILL_OPERATOR_ON_TENSORS(==, Comparison, kEqual)
  FOOTHILL_OPERATOR_ON_TENSORS(<=, Comparison, kLessEqual)
  FOOTHILL_OPERATOR_ON_TENSORS(>=, Comparison, kGreaterEqual)
  FOOTHILL_OPERATOR_ON_TENSORS(!=, Comparison, kNotEqual)
#undef FOOTHILL_OPERATOR_ON_TENSORS
};

}  // namespace foothill::isa
