#include "aicore/vector/lanes.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "aicore/vector/float_lanes.h"
#include "aicore/vector/integer_lanes.h"
#include "base/bytes.h"

namespace foothill::aicore {
namespace {

constexpr int64_t kChunk = 1024;  // elements

using Chunk = std::array<uint8_t, kChunk * 8>;

// The copies are made by doubling, which suits every element size.
void Repeat(uint8_t* to, const uint8_t* element, int64_t element_bytes, int64_t count) {
  std::memmove(to, element, static_cast<size_t>(element_bytes));
  for (int64_t done = 1; done < count; done *= 2) {
    std::memcpy(to + done * element_bytes, to,
                static_cast<size_t>(std::min(done, count - done) * element_bytes));
  }
}

// A Feed gives an input one chunk at a time. It repeats a scalar, and with `as_float` it widens
// 16-bit floats.
class Feed {
 public:
  Feed(Input input, bool as_float, int64_t count)
      : input_(input), widens_(as_float && input.element.bytes == 2) {
    if (!input.is_scalar) return;
    if (widens_) WidenToFloats(input.element.type, input.data, chunk_.data(), 1);
    Repeat(chunk_.data(), widens_ ? chunk_.data() : input.data, widens_ ? 4 : input.element.bytes,
           std::min(count, kChunk));
  }

  const uint8_t* At(int64_t first, int64_t count) {
    if (input_.data == nullptr) return nullptr;
    if (input_.is_scalar) return chunk_.data();
    const uint8_t* from = input_.data + first * input_.element.bytes;
    if (!widens_) return from;
    WidenToFloats(input_.element.type, from, chunk_.data(), count);
    return chunk_.data();
  }

 private:
  Input input_;
  bool widens_;
  alignas(64) Chunk chunk_;
};

template <class Body>
void ForEachChunk(Input a, Input b, bool as_float, int64_t count, const Body& body) {
  Feed first(a, as_float, count);
  Feed second(b, as_float, count);
  for (int64_t at = 0; at < count; at += kChunk) {
    const int64_t some = std::min(kChunk, count - at);
    const uint8_t* x = first.At(at, some);
    body(at, some, x, b.data == nullptr ? x : second.At(at, some));
  }
}

void ComputeOnFloats(isa::Op op, isa::Element result, uint8_t* out, Input a, Input b,
                     int64_t count) {
  if (result.bytes == 4 && a.element.bytes == 4 && !a.is_scalar) {
    if (b.data == nullptr) return MapFloats(op, out, a.data, a.data, count);
    if (b.element.bytes == 4 && !b.is_scalar) return MapFloats(op, out, a.data, b.data, count);
    if (b.element.bytes == 4 && (op == isa::Op::kAdd || op == isa::Op::kMul))
      return AddOrMultiply(op, out, a.data, LoadAs<float>(b.data), count);
  }
  alignas(64) Chunk wide;
  ForEachChunk(a, b, /*as_float=*/true, count,
               [&](int64_t at, int64_t some, const uint8_t* x, const uint8_t* y) {
                 uint8_t* to = out + at * result.bytes;
                 if (result.bytes == 4) return MapFloats(op, to, x, y, some);
                 if (ReadsDestination(op)) WidenToFloats(result.type, to, wide.data(), some);
                 MapFloats(op, wide.data(), x, y, some);
                 NarrowFloats(result.type, wide.data(), to, some);
               });
}

}  // namespace

bool CanCompute(isa::Op op, isa::Element result, isa::Element source) {
  if (IsBitwise(op)) return true;
  if (IsInteger(result))
    return (op <= isa::Op::kShiftRight || op == isa::Op::kPower) && result.type == source.type;
  return IsFloat(result) && IsFloat(source) &&
         (op < isa::Op::kShiftLeft || op > isa::Op::kShiftRight);
}

void Compute(isa::Op op, isa::Element result, uint8_t* out, Input a, Input b, int64_t count) {
  if (count == 0) return;
  if (op == isa::Op::kCopy && a.is_scalar) return Repeat(out, a.data, result.bytes, count);
  if (op == isa::Op::kCopy)
    return void(std::memmove(out, a.data, static_cast<size_t>(count * result.bytes)));
  if (IsFloat(result) && !IsBitwise(op)) return ComputeOnFloats(op, result, out, a, b, count);
  ForEachChunk(a, b, /*as_float=*/false, count,
               [&](int64_t at, int64_t some, const uint8_t* x, const uint8_t* y) {
                 MapIntegers(op, result, out + at * result.bytes, x, y, some);
               });
}

void CompareLanes(isa::Comparison comparison, uint8_t* bits, Input a, Input b, int64_t count) {
  const bool floats = IsFloat(a.element);
  ForEachChunk(a, b, floats, count,
               [&](int64_t at, int64_t some, const uint8_t* x, const uint8_t* y) {
                 floats ? CompareFloats(comparison, bits + at / 8, x, y, some)
                        : CompareIntegers(comparison, a.element, bits + at / 8, x, y, some);
               });
}

void SelectLanes(const uint8_t* bits, uint8_t* out, Input a, Input b, int64_t count) {
  ForEachChunk(a, b, /*as_float=*/false, count,
               [&](int64_t at, int64_t some, const uint8_t* x, const uint8_t* y) {
                 SelectByBits(a.element.bytes, bits + at / 8, out + at * a.element.bytes, x, y,
                              some);
               });
}

}  // namespace foothill::aicore
