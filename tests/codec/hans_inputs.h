// Inputs for HANS: elements whose symbols have many distributions, and the golden streams.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "codec/golden_inputs.h"
#include "support/hans_calls.h"
#include "support/stream_file.h"

namespace foothill::test {

enum Mode { kRaw = 1, kConstant, kNarrow, kWide };

enum class Shape {
  kWeights,
  kHeavyTails,
  kLogNormal,
  kRelu,
  kPruned,
  kNearlyConstant,
  kZeros,
  kNoise,
  kPatchwork
};
inline constexpr int kShapes = 9;

inline Bytes Generate(Shape shape, aclDataType dtype, int64_t count, uint32_t seed = 1) {
  const auto size = static_cast<size_t>(SizeOf(dtype));
  if (shape == Shape::kNoise)
    return RandomBytes(static_cast<size_t>(count) * size, seed);  // NaN payloads too
  if (shape == Shape::kPatchwork) {
    Bytes all;
    for (uint32_t part = 0; all.size() < static_cast<size_t>(count) * size; ++part) {
      const Bytes some =
          Generate(static_cast<Shape>((seed + 3 * part) % (kShapes - 1)), dtype, 70001, part);
      all.insert(all.end(), some.begin(), some.end());
    }
    all.resize(static_cast<size_t>(count) * size);
    return all;
  }
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  std::vector<float> values(static_cast<size_t>(count));
  for (float& value : values) {
    const float x = normal(random);
    if (shape == Shape::kWeights) value = 0.02F * x;
    if (shape == Shape::kHeavyTails) value = x / normal(random);
    if (shape == Shape::kLogNormal) value = std::copysign(std::exp(6 * x), normal(random));
    if (shape == Shape::kRelu) value = std::max(x, 0.0F);
    if (shape == Shape::kPruned) value = random() % 2 == 0 ? x : x * 0;
    if (shape == Shape::kNearlyConstant) value = x > 3.5F ? -1e4F * x : 1;
  }
  return ElementsOf(dtype, values);
}

inline codec::Pdf CountTopBytes(aclDataType dtype, const Bytes& input) {
  const auto size = static_cast<size_t>(SizeOf(dtype));
  codec::Pdf pdf{};
  for (size_t i = size - 1; i < input.size(); i += size) ++pdf[input[i]];
  return pdf;
}

inline Compressed Stored(const GoldenCase& golden, const Bytes& input) {
  const auto file = StreamFile::Parse(ReadFile(GoldenFolder() / golden.file)).value();
  Bytes mantissa;
  for (size_t i = 0; i < input.size(); ++i) {
    if ((i + 1) % golden.element_bytes != 0) mantissa.push_back(input[i]);
  }
  return {golden.element_bytes == 2 ? ACL_BF16 : ACL_FLOAT,
          file.front.count,
          golden.reshuff,
          file.front.pdf,
          mantissa,
          file.fixed,
          file.var};
}

}  // namespace foothill::test
