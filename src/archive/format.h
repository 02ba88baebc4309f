// The fixed parts of a .fh file, as docs/fh-format.md specifies them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "archive/hash.h"

namespace foothill::archive {

inline constexpr uint32_t kNewestVersion = 2;
inline constexpr size_t kMostChunkBytes = size_t{1} << 20;  // of the original

enum class Coding : uint8_t {
  kEnd,
  kStored,
  kZstd,
  kFp8,
  kFp16,
  kBf16,
  kFp32,
  kFp64,
  // These need version 2.
  kDifference,
  kBlocks,
  kRepeat,
  kFp16FromBf16,
};

constexpr bool IsFloats(Coding coding) { return coding >= Coding::kFp8 && coding <= Coding::kFp64; }

constexpr size_t WidthOf(Coding coding) {
  if (coding == Coding::kFp64) return 8;
  if (coding == Coding::kFp32) return 4;
  return coding == Coding::kFp16 || coding == Coding::kBf16 || coding == Coding::kFp16FromBf16 ? 2
                                                                                               : 1;
}

template <class T>
Bytes BytesOf(const T& value) {
  return {reinterpret_cast<const uint8_t*>(&value), sizeof value};
}

struct FileHeader {
  std::array<uint8_t, 8> magic = {0x89, 'F', 'H', '\r', '\n', 0x1A, '\n', 0};
  uint32_t version = 1;
  uint32_t raw_coding = 0;  // if the original is nothing but such elements
  uint64_t checksum = 0;

  static FileHeader For(std::optional<Coding> raw, uint32_t version);

  // From as many of a file's first bytes as it has. Throws an Error unless they are a whole header.
  static FileHeader Checked(Bytes bytes);
};
static_assert(sizeof(FileHeader) == 24);

struct ChunkHeader {
  static constexpr size_t kBytes = 20;

  uint64_t checksum = 0;       // of the rest of the chunk
  uint32_t content_check = 0;  // of its original bytes
  uint32_t original_bytes = 0;
  Coding coding = Coding::kEnd;
  uint32_t payload_bytes = 0;
  uint8_t lead = 0;      // bytes before the first whole element
  bool is_kept = false;  // A later chunk may repeat it.

  static ChunkHeader Load(const uint8_t* from);
  void Store(uint8_t* to) const;

  // Whether the fields agree, and the sizes are within the format's limits.
  bool IsPossible() const;
};

// Where a chunk starts, in the original and in the archive. The index is an array of these.
struct ChunkPlace {
  uint64_t original = 0;
  uint64_t stored = 0;

  bool operator==(const ChunkPlace&) const = default;
};
static_assert(sizeof(ChunkPlace) == 16);

struct Trailer {
  uint64_t original_bytes = 0;
  uint64_t chunks = 0;
  uint64_t chain = 0;  // of all the chunks' checksums, which ties them to one archive
  uint64_t index_checksum = 0;
  uint64_t checksum = 0;

  uint64_t ComputeChecksum() const {
    return Hash(BytesOf(*this).first(sizeof *this - sizeof checksum), 0);
  }
};
static_assert(sizeof(Trailer) == 40);

}  // namespace foothill::archive
