// A HANS stream without its mantissa, as one file: the form of golden streams and of fuzz inputs.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "codec/hans_layout.h"

namespace foothill::test {

inline std::vector<uint8_t> ReadFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

#ifdef FOOTHILL_GOLDEN_DIR
// gpu-check takes the tests to another machine, and says where the files are.
inline std::filesystem::path GoldenFolder() {
  const char* moved = std::getenv("FOOTHILL_GOLDEN_DIR");
  return moved != nullptr ? moved : FOOTHILL_GOLDEN_DIR;
}
#endif

struct StreamFile {
  struct Front {
    uint32_t count;
    uint32_t element_bytes;
    uint32_t reshuff;
    uint32_t fixed_bytes;  // `fixed` follows the front, and `var` is the rest of the file
    codec::Pdf pdf;
  };

  static std::optional<StreamFile> Parse(std::span<const uint8_t> bytes) {
    if (bytes.size() < sizeof(Front)) return std::nullopt;
    const auto front = LoadAs<Front>(bytes.data());
    bytes = bytes.subspan(sizeof front);
    const auto split = bytes.begin() + std::min<int64_t>(front.fixed_bytes, std::ssize(bytes));
    return StreamFile{front, {bytes.begin(), split}, {split, bytes.end()}};
  }

  Front front;
  std::vector<uint8_t> fixed;
  std::vector<uint8_t> var;
};

}  // namespace foothill::test
