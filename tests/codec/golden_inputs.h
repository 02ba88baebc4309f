// The inputs that the golden streams were made from. Like the streams, they must never change;
// so they use integer arithmetic of their own and nothing from the library.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace foothill::test {

enum class Texture { kExponents, kSparse, kBroad, kNoise, kConstant };

struct GoldenCase {
  const char* file;
  size_t element_bytes;
  int cores;
  bool reshuff;
  size_t fixed_bytes;
  std::vector<std::pair<Texture, size_t>> runs;
  std::vector<int> block_modes;
};

inline std::vector<GoldenCase> GoldenCases() {
  using enum Texture;
  return {
      {"v1_narrow.hans", 2, 1, true, 65536, {{kExponents, 32768 + 64}}, {3}},
      {"v1_wide_split.hans", 2, 1, false, 9000, {{kBroad, 32768 + 64}}, {4}},
      {"v1_three_modes.hans",
       4,
       3,
       false,
       20000,
       {{kExponents, 32768}, {kConstant, 32768}, {kNoise, 32768 + 128}},
       {3, 2, 1}},
      {"v1_two_blocks.hans", 2, 1, true, 200000, {{kSparse, 131072 + 8256}}, {3, 3}},
  };
}

inline uint8_t GoldenSymbol(Texture texture, uint64_t random) {
  const auto sign = static_cast<uint8_t>(random >> 56 & 0x80);
  const int halvings = std::countr_zero(random >> 32 | 1 << 20);
  switch (texture) {
    case Texture::kExponents:
      return static_cast<uint8_t>(sign | (0x3D - halvings / 2));
    case Texture::kSparse:
      return (random >> 20 & 7) != 0 ? sign : static_cast<uint8_t>(0x3F - halvings / 2);
    case Texture::kBroad:
      return static_cast<uint8_t>(sign |
                                  (0x5F - 4 * halvings - static_cast<int>(random >> 24 & 3)));
    case Texture::kNoise:
      return static_cast<uint8_t>(random >> 40);
    case Texture::kConstant:
      break;
  }
  return 0xC2;
}

inline std::vector<uint8_t> GoldenInput(const GoldenCase& golden) {
  std::vector<uint8_t> elements;
  uint64_t state = 12138;
  for (const auto& [texture, count] : golden.runs) {
    for (size_t i = 0; i < count; ++i) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      for (size_t byte = 1; byte < golden.element_bytes; ++byte)
        elements.push_back(static_cast<uint8_t>(state >> (8 + 5 * byte)));
      elements.push_back(GoldenSymbol(texture, state));
    }
  }
  return elements;
}

}  // namespace foothill::test
