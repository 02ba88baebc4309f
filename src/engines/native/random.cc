// Draw i is the output of SplitMix64 at step i + 1, from a state that the seed and the offset give.
// So threads can take any parts of a row, and the numbers stay the same.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/bytes.h"
#include "engines/native/primitives.h"
#include "simd/team.h"

namespace foothill::native {
namespace {

class RandomDraws {
 public:
  explicit RandomDraws(const RandomStep& step) : state_(Mixed(Mixed(step.seed) + step.offset)) {}

  uint64_t Bits(int64_t i) const {
    return Mixed(state_ + static_cast<uint64_t>(i + 1) * 0x9E3779B97F4A7C15);
  }

  // It is from 0 up to, but without, 1.
  double Fraction(int64_t i) const { return static_cast<double>(Bits(i) >> 11) * 0x1p-53; }

 private:
  static uint64_t Mixed(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  uint64_t state_;
};

// Returns the bits of a double, or of an int64.
uint64_t DrawnElement(const RandomStep& step, const RandomDraws& draws, int64_t i,
                      aclDataType dtype) {
  const auto first = static_cast<double>(step.first);
  const auto second = static_cast<double>(step.second);
  if (step.kind == RandomStep::Kind::kInteger)
    return WrappedInteger(step.first) + draws.Bits(i) % WrappedInteger(step.second - step.first);
  if (step.kind == RandomStep::Kind::kBits) {
    uint64_t byte = 0;
    for (int bit = 0; bit < 8; ++bit)
      byte |= (draws.Fraction(8 * i + bit) >= first ? 1U : 0U) << bit;
    return byte;
  }
  if (step.kind == RandomStep::Kind::kNormal) {
    const double radius = std::sqrt(-2 * std::log(1 - draws.Fraction(2 * i)));
    return std::bit_cast<uint64_t>(
        first + second * radius * std::cos(2 * std::numbers::pi * draws.Fraction(2 * i + 1)));
  }
  // As in PyTorch, a number that rounds up to the upper bound becomes the lower one.
  const double number = first + (second - first) * draws.Fraction(i);
  const double rounded =
      dtype == ACL_DOUBLE ? number : RoundToDtype(static_cast<float>(number), dtype);
  return std::bit_cast<uint64_t>(rounded < second ? number : first);
}

}  // namespace

void Run(const RandomStep& step, const BoundStep& bound) {
  constexpr int64_t kBlock = 1024;
  const TensorView& out = bound.views[0];
  const RandomDraws draws(step);
  const aclDataType drawn = step.kind <= RandomStep::Kind::kNormal ? ACL_DOUBLE : ACL_INT64;
  ShareOut(DivideUp(out.dims[0], kBlock), 4, [&](int64_t begin, int64_t end) {
    std::array<uint64_t, kBlock> block{};
    for (int64_t first = begin * kBlock; first < end * kBlock; first += kBlock) {
      TensorView part = out;
      part.offset += first * out.strides[0];
      part.dims[0] = std::min(kBlock, out.dims[0] - first);
      for (int64_t i = 0; i < part.dims[0]; ++i)
        block[i] = DrawnElement(step, draws, first + i, out.dtype);
      const TensorView from{
          reinterpret_cast<uint8_t*>(block.data()), 0, drawn, 8, 1, part.dims, {1}};
      Map({}, {}, out.dtype, {&from, 1}, part);
    }
  });
}

}  // namespace foothill::native
