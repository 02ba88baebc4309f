#include <algorithm>
#include <random>

#include "base/bytes.h"
#include "support/hans_calls.h"

namespace foothill::test {
namespace {

testing::AssertionResult IsRefused(const Compressed& compressed,
                                   std::string_view words = "aclnnHansDecode failed") {
  try {
    compressed.DecodeByReference();
    return testing::AssertionFailure() << "the reference decoder accepts it";
  } catch (const std::runtime_error&) {
    Bytes out;
    return Returns(compressed.Decode(out), ACL_ERROR_RT_AICORE_EXCEPTION, words);
  }
}

Compressed Weights(aclDataType dtype, const HansOptions& options) {
  return Compress(dtype, NormalElements(dtype, 65536, 0.02F), options);
}

TEST(HansDamage, EveryBitOfTheHeaderCounts) {
  Compressed compressed = Weights(ACL_BF16, {.reshuff = true});
  for (size_t bit = 0; bit < size_t{8} * (512 + 32); ++bit) {  // and of the first block's header
    compressed.fixed[bit / 8] ^= 1 << bit % 8;
    ASSERT_TRUE(IsRefused(compressed)) << bit;
    compressed.fixed[bit / 8] ^= 1 << bit % 8;
  }
}

TEST(HansDamage, AFlippedBitInAnyKindOfBlock) {
  std::mt19937 random(1);
  const HansOptions all_in_var{.fixed_bytes = 512};
  for (Compressed compressed :
       {Weights(ACL_BF16, all_in_var), Weights(ACL_FLOAT16, all_in_var),
        Weights(ACL_FLOAT, all_in_var), Compress(ACL_BF16, RandomBytes(65536, 1), all_in_var),
        Compress(ACL_BF16, Bytes(65536), all_in_var)}) {
    const auto bits = static_cast<size_t>(8 * compressed.SumOfSlots(64, 120));
    for (size_t round = 0; round < 100; ++round) {
      const size_t bit = round < 8 ? bits - 1 - 31 * round : random() % bits;  // the padding first
      compressed.var[bit / 8] ^= 1 << bit % 8;
      ASSERT_TRUE(IsRefused(compressed)) << bit;
      compressed.var[bit / 8] ^= 1 << bit % 8;
    }
  }
}

TEST(HansDamage, SwappedBlocks) {
  Compressed compressed = Compress(ACL_BF16, RandomBytes(size_t{2} * 65536, 1), {.reshuff = true});
  const auto first = compressed.fixed.begin() + 512;
  std::swap_ranges(first, first + compressed.Slot(8), first + compressed.Slot(8));
  EXPECT_TRUE(IsRefused(compressed, "checksum"));
}

TEST(HansDamage, BuffersCutShort) {
  Compressed packed = Weights(ACL_BF16, {.reshuff = true});
  for (const int64_t size : {512 + packed.SumOfSlots(8, 64) - 2, int64_t{520}, int64_t{512}}) {
    packed.fixed = Bytes(packed.fixed.begin(), packed.fixed.begin() + size);
    EXPECT_TRUE(IsRefused(packed, "fixed has"));
  }
  Compressed spilled = Weights(ACL_BF16, {.fixed_bytes = 4000});
  spilled.var = {};
  EXPECT_TRUE(IsRefused(spilled, "var has 0 bytes"));
}

TEST(HansDamage, TheWrongArgumentsAreNamed) {
  for (const bool reshuff : {false, true}) {
    const Compressed good = Weights(ACL_BF16, {.reshuff = reshuff});
    Compressed wrong = good;
    ++wrong.pdf[7];
    EXPECT_TRUE(IsRefused(wrong, "pdf is not"));
    wrong = good;
    wrong.reshuff = !reshuff;
    EXPECT_TRUE(IsRefused(wrong, "reshuff is"));
    wrong = good;
    wrong.count = 32768;
    wrong.mantissa.resize(32768);
    EXPECT_TRUE(IsRefused(wrong, "holds 65536 elements"));
    wrong = good;
    std::ranges::fill(wrong.fixed, 0);
    EXPECT_TRUE(IsRefused(wrong, "not a HANS stream"));
    wrong = good;
    StoreAs(uint32_t{2}, &wrong.fixed[20]);
    EXPECT_TRUE(IsRefused(wrong, "format version 2"));
  }
}

}  // namespace
}  // namespace foothill::test
