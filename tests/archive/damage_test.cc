#include "archive/files.h"
#include "archive/format.h"

namespace foothill::test {
namespace {

// A few hundred bytes, with three chunks.
Bytes SmallArchive(uint8_t fill = 0) {
  SafetensorsBuilder builder;
  builder.Add("a", "U8", 1, Bytes(90000, fill));
  builder.Add("b", "F32", 4, Bytes(50000));
  return Pack(builder.File());
}

std::string Refusal(const Bytes& packed) {
  return Complaint([&] { archive::Decompress(Trickle(packed), [](const void*, size_t) {}); });
}

TEST(ArchiveDamage, EveryFlippedBitIsRefusedWithItsPlace) {
  const WithSettings settings({.threads = 1});
  const Bytes good = SmallArchive();
  const Bytes original = Unpack(good, 200000);
  for (size_t bit = 0; bit < 8 * good.size(); ++bit) {
    Bytes bad = good;
    bad[bit / 8] ^= 1 << bit % 8;
    const std::string refusal = Refusal(bad);
    const size_t at = refusal.rfind("at byte ");
    ASSERT_NE(refusal.find("byte "), std::string::npos) << bit << ": " << refusal;
    ASSERT_LE(at == std::string::npos ? 0 : std::stoul(refusal.substr(at + 8)), bit / 8) << refusal;
    // A reader looks at less, but never gives a wrong byte.
    Bytes read;
    if (bit % 7 == 0)
      Complaint([&] {
        archive::Reader(bad.data(), bad.size()).ReadRange(0, original.size(), AppendTo(read));
      });
    ASSERT_TRUE(std::equal(read.begin(), read.end(), original.begin()));
  }
}

TEST(ArchiveDamage, EveryTruncationAndAnyExtraByteIsRefused) {
  Bytes packed = SmallArchive();
  packed.push_back(0);
  EXPECT_SAYS(Refusal(packed), "past its end");
  packed.pop_back();
  while (packed.size() > 1) {
    packed.pop_back();
    const std::string words = fmt::format("cut short at byte {}", packed.size());
    ASSERT_PRED_FORMAT2(testing::IsSubstring, words, Refusal(packed));
    ASSERT_PRED_FORMAT2(testing::IsSubstring, words,
                        Complaint([&] { archive::Reader(packed.data(), packed.size()); }));
  }
  EXPECT_SAYS(Refusal({}), "empty");
}

TEST(ArchiveDamage, ChunksOfAnotherArchiveOrPlaceAreRefused) {
  constexpr ptrdiff_t kChunk = 20 + (512 << 10);
  Bytes packed = Pack(RandomBytes(1100000, 1));
  const Bytes other = Pack(RandomBytes(1100000, 2));
  Bytes swapped = packed;
  std::swap_ranges(swapped.begin() + 24, swapped.begin() + 24 + kChunk,
                   swapped.begin() + 24 + kChunk);
  EXPECT_SAYS(Refusal(swapped), "chunk at byte 24,");
  std::copy_n(other.begin() + 24, kChunk, packed.begin() + 24);
  EXPECT_SAYS(Refusal(packed), "trailer does not match");
}

TEST(ArchiveDamage, TheFirstFaultIsNamedAndWhatCameBeforeIsRight) {
  const Bytes original = RandomBytes(3000000, 1);
  Bytes packed = Pack(original);
  for (const size_t at : {1100000, 1700000, 2200000}) packed[at] ^= 1;
  const WithSettings settings({.threads = 4});
  Bytes written;
  EXPECT_SAYS(Complaint([&] { archive::Decompress(Trickle(packed), AppendTo(written)); }),
              "original from byte 1048576 on");
  EXPECT_TRUE(SameBytes(written, {original.begin(), original.begin() + 1048576}));
}

TEST(ArchiveDamage, AWrongDecodingUnderARightChecksumIsRefused) {
  Bytes packed = Pack(RandomBytes(100, 1));
  packed[50] ^= 1;
  StoreAs(archive::Hash({&packed[32], 112}, 0), &packed[24]);
  EXPECT_SAYS(Refusal(packed), "does not decode to the bytes");
}

TEST(ArchiveDamage, ANewerVersionIsRefusedAsSuch) {
  Bytes packed = SmallArchive();
  packed[8] = 3;
  StoreAs(archive::Hash({packed.data(), 16}, 0), &packed[16]);
  EXPECT_SAYS(Refusal(packed), "version 3 at byte 8, and this Foothill reads up to version 2");
}

}  // namespace
}  // namespace foothill::test
