// Reductions. Sums are pairwise trees in the element type. An index is an integer's bits.
#pragma once

#include "ascendc/kernel/mask.h"

namespace AscendC {

template <class T, bool kSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               int64_t count, isa::Site site = isa::Here()) {
  isa::Reduce({"ReduceSum", site}, {isa::Op::kAdd, isa::Reduction::Scope::kAll}, dst.local(),
              src.operand(), &scratch.local(), isa::Count(count));
}

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               isa::Mask mask, int64_t repeats, int32_t src_repeat_stride,
               isa::Site site = isa::Here()) {
  isa::Reduce({"ReduceSum", site}, {isa::Op::kAdd, isa::Reduction::Scope::kAll}, dst.local(),
              src.operand(1, src_repeat_stride), &scratch.local(), mask.Repeated(repeats));
}

// The latest ReduceSum's total.
template <class T>
T GetAccVal(isa::Site site = isa::Here()) {
  return isa::FromBits<T>(isa::GetAccVal({"GetAccVal", site}));
}

// The greatest or least of all that the latest reduction saw, and its index as an integer's bits.
template <class T>
void GetReduceMaxMinCount(T& value, T& index, isa::Site site = isa::Here()) {
  const isa::Extreme extreme = isa::GetReduceMaxMinCount({"GetReduceMaxMinCount", site});
  value = isa::FromBits<T>(extreme.value);
  index = isa::FromBits<T>(extreme.index);
}

template <class T>
void GetReduceMaxMinCount(T& value, isa::Site site = isa::Here()) {
  value = isa::FromBits<T>(isa::GetReduceMaxMinCount({"GetReduceMaxMinCount", site}).value);
}

// The value goes to dst[0], and the index of its first occurrence to dst[1].
#define FOOTHILL_REDUCE_EXTREME(NAME, OP)                                                        \
  template <class T>                                                                             \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch, \
            int64_t count, bool with_index = false, isa::Site site = isa::Here()) {              \
    isa::Reduce({#NAME, site},                                                                   \
                {isa::Op::OP, isa::Reduction::Scope::kAll,                                       \
                 static_cast<isa::Reduction::Result>(with_index)},                               \
                dst.local(), src.operand(), &scratch.local(), isa::Count(count));                \
  }                                                                                              \
  template <class T>                                                                             \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch, \
            isa::Mask mask, int64_t repeats, int32_t src_repeat_stride, bool with_index = false, \
            isa::Site site = isa::Here()) {                                                      \
    isa::Reduce({#NAME, site},                                                                   \
                {isa::Op::OP, isa::Reduction::Scope::kAll,                                       \
                 static_cast<isa::Reduction::Result>(with_index)},                               \
                dst.local(), src.operand(1, src_repeat_stride), &scratch.local(),                \
                mask.Repeated(repeats));                                                         \
  }
FOOTHILL_REDUCE_EXTREME(ReduceMax, kMax)
FOOTHILL_REDUCE_EXTREME(ReduceMin, kMin)
#undef FOOTHILL_REDUCE_EXTREME

// The numbers are those of isa::Reduction::Result.
enum class ReduceOrder : uint8_t {
  ORDER_ONLY_VALUE,
  ORDER_VALUE_INDEX,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_INDEX
};

// Each repeat gives one result. The mask comes before the repeats here, and after them below.
template <class T, bool kSetMask = true>
void WholeReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa::Mask mask,
                    int64_t repeats, int32_t dst_repeat_stride, int32_t src_block_stride,
                    int32_t src_repeat_stride, isa::Site site = isa::Here()) {
  isa::Reduce({"WholeReduceSum", site},
              {isa::Op::kAdd, isa::Reduction::Scope::kRepeat, isa::Reduction::Result::kValue,
               dst_repeat_stride},
              dst.local(), src.operand(src_block_stride, src_repeat_stride), nullptr,
              mask.Repeated(repeats, kSetMask));
}

// This is WholeReduceSum with its arguments in another order. A repeat has one result, so the
// destination's block stride is not used.
template <class T, bool kSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats,
                     isa::Mask mask, int32_t /*dst_block_stride*/, int32_t src_block_stride,
                     int32_t dst_repeat_stride, int32_t src_repeat_stride,
                     isa::Site site = isa::Here()) {
  isa::Reduce({"RepeatReduceSum", site},
              {isa::Op::kAdd, isa::Reduction::Scope::kRepeat, isa::Reduction::Result::kValue,
               dst_repeat_stride},
              dst.local(), src.operand(src_block_stride, src_repeat_stride), nullptr,
              mask.Repeated(repeats, kSetMask));
}

#define FOOTHILL_WHOLE_EXTREME(NAME, OP)                                                           \
  template <class T, bool kSetMask = true>                                                         \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa::Mask mask, int64_t repeats, \
            int32_t dst_repeat_stride, int32_t src_block_stride, int32_t src_repeat_stride,        \
            ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, isa::Site site = isa::Here()) {    \
    isa::Reduce({#NAME, site},                                                                     \
                {isa::Op::OP, isa::Reduction::Scope::kRepeat,                                      \
                 static_cast<isa::Reduction::Result>(order), dst_repeat_stride},                   \
                dst.local(), src.operand(src_block_stride, src_repeat_stride), nullptr,            \
                mask.Repeated(repeats, kSetMask));                                                 \
  }
FOOTHILL_WHOLE_EXTREME(WholeReduceMax, kMax)
FOOTHILL_WHOLE_EXTREME(WholeReduceMin, kMin)
#undef FOOTHILL_WHOLE_EXTREME

// Each data block, or each pair, gives one result. If all of its lanes are masked out, the result
// is not written.
#define FOOTHILL_REDUCE_GROUPS(NAME, OP, SCOPE)                                                    \
  template <class T, bool kSetMask = true>                                                         \
  void NAME(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats, isa::Mask mask, \
            int32_t dst_repeat_stride, int32_t src_block_stride, int32_t src_repeat_stride,        \
            isa::Site site = isa::Here()) {                                                        \
    isa::Reduce({#NAME, site},                                                                     \
                {isa::Op::OP, isa::Reduction::Scope::SCOPE, isa::Reduction::Result::kValue,        \
                 dst_repeat_stride},                                                               \
                dst.local(), src.operand(src_block_stride, src_repeat_stride), nullptr,            \
                mask.Repeated(repeats, kSetMask));                                                 \
  }
FOOTHILL_REDUCE_GROUPS(BlockReduceMax, kMax, kBlock)
FOOTHILL_REDUCE_GROUPS(BlockReduceMin, kMin, kBlock)
FOOTHILL_REDUCE_GROUPS(BlockReduceSum, kAdd, kBlock)
FOOTHILL_REDUCE_GROUPS(PairReduceSum, kAdd, kPair)
#undef FOOTHILL_REDUCE_GROUPS

}  // namespace AscendC
