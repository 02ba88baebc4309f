// The HANS operators on host vectors of the exact size, so that a sanitizer sees any overrun.
#pragma once

#include "codec/hans_layout.h"
#include "codec/reference_decoder.h"
#include "support/calls.h"

namespace foothill::test {

// The bound as Ascend documents it, for the default profile or for `vector_cores`.
inline int64_t DocumentedBound(int64_t count, int64_t vector_cores = 48) {
  return count + count / 64 + 8448 * std::min(count / 32768, vector_cores) + 512;
}

struct HansOptions {
  bool reshuff = false;
  int64_t fixed_bytes = 0;          // 0 for the bound; `var` gets what is left of that
  std::optional<codec::Pdf> pdf{};  // if given, `statistic` is false
};

struct Compressed {
  aclDataType dtype = ACL_FLOAT;
  int64_t count = 0;
  bool reshuff = false;
  codec::Pdf pdf{};
  Bytes mantissa;
  Bytes fixed;
  Bytes var;

  int64_t Slot(size_t index) const;
  int64_t SumOfSlots(size_t first, size_t end) const;
  int64_t Size() const { return std::ssize(mantissa) + 512 + SumOfSlots(8, 120); }

  // Returns the first status that is not 0.
  int Decode(Bytes& out) const;
  reference::HansContents DecodeByReference() const;
};

inline constexpr uint8_t kUnwritten = 0xA5;

Compressed Compress(aclDataType dtype, const Bytes& input, const HansOptions& options = {});

// That the CPU's encoder writes the same, given that pdf. Compress checks it on other engines.
testing::AssertionResult HasTheCpusBytes(const Compressed& compressed, const Bytes& input);

// That both decoders give `input` back.
testing::AssertionResult Restores(const Compressed& compressed, const Bytes& input);

}  // namespace foothill::test
