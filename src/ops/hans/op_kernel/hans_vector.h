// Copies and short instruction sequences that the HANS kernels share. They keep to the types of an
// Atlas A2: And and Or on 16 bits, comparisons and Select on floats, and bytes by way of half.
#pragma once

#include "hans_format.h"
#include "kernel_operator.h"

namespace hans_op {

using AscendC::CMPMODE;
using AscendC::LocalTensor;
using AscendC::RoundMode;
using Global = AscendC::GlobalTensor<uint8_t>;
using Words = LocalTensor<int32_t>;

// Steps that never run at the same time each take a copy, and so share the rest of the UB.
using Allocator = AscendC::LocalMemAllocator<>;

template <class To, class From>
__aicore__ inline LocalTensor<To> As(const LocalTensor<From>& tensor) {
  return tensor.template ReinterpretCast<To>();
}

__aicore__ inline Global GlobalAt(GM_ADDR address) {
  Global bytes;
  bytes.SetGlobalBuffer(address);
  return bytes;
}

// Copies overlap no other work: most of them wait for a cursor, or read what the last one wrote.
template <class T>
__aicore__ inline void Load(const LocalTensor<T>& to, const Global& from, int64_t bytes) {
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopyPad(As<uint8_t>(to), from, AscendC::DataCopyExtParams(1, bytes, 0, 0, 0), {});
  AscendC::PipeBarrier<PIPE_ALL>();
}

template <class T>
__aicore__ inline void Store(const Global& to, const LocalTensor<T>& from, int64_t bytes) {
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopyPad(to, As<uint8_t>(from), AscendC::DataCopyExtParams(1, bytes, 0, 0, 0));
  AscendC::PipeBarrier<PIPE_ALL>();
}

__aicore__ inline void ReadSlots(uint32_t* slots, const Words& from, int64_t count) {
  for (int64_t i = 0; i < count; ++i) slots[i] = static_cast<uint32_t>(from.GetValue(i));
}

__aicore__ inline void StoreSlots(const Global& to, const uint32_t* slots, int64_t count,
                                  const Words& by_way_of) {
  for (int64_t i = 0; i < count; ++i) by_way_of.SetValue(i, slots[i]);
  Store(to, by_way_of, 4 * count);
}

__aicore__ inline void And(const Words& to, const Words& a, const Words& b, int64_t count) {
  AscendC::And(As<uint16_t>(to), As<uint16_t>(a), As<uint16_t>(b), 2 * count);
}

__aicore__ inline void Or(const Words& to, const Words& a, const Words& b, int64_t count) {
  AscendC::Or(As<uint16_t>(to), As<uint16_t>(a), As<uint16_t>(b), 2 * count);
}

// Both shift as unsigned, so that the sign is a bit like any other.
template <class T>
__aicore__ inline void ShiftUp(const LocalTensor<T>& to, const LocalTensor<T>& from, int32_t bits,
                               int64_t count) {
  using Unsigned = std::make_unsigned_t<T>;
  AscendC::ShiftLeft(As<Unsigned>(to), As<Unsigned>(from), bits, count);
}

template <class T>
__aicore__ inline void ShiftDown(const LocalTensor<T>& to, const LocalTensor<T>& from, int32_t bits,
                                 int64_t count) {
  using Unsigned = std::make_unsigned_t<T>;
  AscendC::ShiftRight(As<Unsigned>(to), As<Unsigned>(from), bits, count);
}

// The `width` bits from bit `first` on.
template <class T>
__aicore__ inline void Field(const LocalTensor<T>& to, const LocalTensor<T>& from, int32_t first,
                             int32_t width, int64_t count) {
  constexpr int32_t kBits = 8 * sizeof(T);
  ShiftUp(to, from, kBits - first - width, count);
  ShiftDown(to, to, kBits - width, count);
}

// All ones where a word is negative, and else 0.
__aicore__ inline void SignMask(const Words& to, const Words& from, int64_t count) {
  AscendC::ShiftRight(to, from, 31, count);
}

__aicore__ inline void Choose(const Words& to, const LocalTensor<uint32_t>& bits,
                              const Words& if_set, const Words& if_clear, int64_t count) {
  AscendC::Select(As<float>(to), As<uint8_t>(bits), As<float>(if_set), As<float>(if_clear),
                  AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
}

template <class T>
__aicore__ inline void WidenBytes(const LocalTensor<T>& to, const LocalTensor<uint8_t>& from,
                                  const LocalTensor<half>& by_way_of, int64_t count) {
  AscendC::Cast(by_way_of, from, RoundMode::CAST_NONE, count);
  AscendC::Cast(to, by_way_of, RoundMode::CAST_RINT, count);
}

// Replaces each word by the number of its set bits, which no instruction gives.
class BitCounter {
 public:
  __aicore__ BitCounter(Allocator& ub, int64_t count)
      : count_(count),
        odd_bits_(Filled(ub, 0x55555555)),
        odd_pairs_(Filled(ub, 0x33333333)),
        odd_nibbles_(Filled(ub, 0x0F0F0F0F)),
        shifted_(ub.Alloc<int32_t>(count)) {}

  __aicore__ void Count(const Words& words) const {
    ShiftDown(shifted_, words, 1, count_);
    And(shifted_, shifted_, odd_bits_, count_);
    AscendC::Sub(words, words, shifted_, count_);
    ShiftDown(shifted_, words, 2, count_);
    And(shifted_, shifted_, odd_pairs_, count_);
    And(words, words, odd_pairs_, count_);
    AscendC::Add(words, words, shifted_, count_);
    ShiftDown(shifted_, words, 4, count_);
    AscendC::Add(words, words, shifted_, count_);
    And(words, words, odd_nibbles_, count_);
    AscendC::Muls(words, words, 0x01010101, count_);
    ShiftDown(words, words, 24, count_);
  }

 private:
  __aicore__ Words Filled(Allocator& ub, int32_t value) const {
    const Words words = ub.Alloc<int32_t>(count_);
    AscendC::Duplicate(words, value, count_);
    return words;
  }

  int64_t count_;
  Words odd_bits_, odd_pairs_, odd_nibbles_, shifted_;
};

}  // namespace hans_op
