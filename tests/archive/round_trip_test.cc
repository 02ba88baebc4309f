#include <cmath>

#include "archive/files.h"

namespace foothill::test {
namespace {

// In parts of uneven sizes, of which every third is left out on the way back.
void ExpectPartsWork(const Bytes& original, const Bytes& packed, const archive::Options& options) {
  std::minstd_rand random;
  Bytes restored(original.size());
  Bytes expected = restored;
  std::vector<archive::Part> parts;
  std::vector<archive::Request> requests;
  for (size_t at = 0; at < original.size(); at += parts.back().size) {
    parts.push_back(
        {&original[at], std::min(original.size() - at, (size_t{1} << random() % 22) - 1)});
    if (parts.size() % 3 == 0) continue;
    requests.push_back({at, parts.back().size, &restored[at]});
    std::copy_n(&original[at], parts.back().size, &expected[at]);
  }
  Bytes gathered;
  archive::CompressParts(parts, AppendTo(gathered), options);
  EXPECT_TRUE(SameBytes(gathered, packed));
  const archive::Reader reader(packed.data(), packed.size());
  reader.VerifyStructure();
  reader.ReadInto(requests);
  EXPECT_TRUE(SameBytes(restored, expected));
  // Small reads share a decoded chunk, and some of these cross into the next one.
  for (size_t at = 0; at < original.size(); at += 9001)
    reader.ReadInto({{at, std::min<size_t>(9001, original.size() - at), &restored[at]}});
  EXPECT_TRUE(SameBytes(restored, original));
}

// By every way in and out. Returns the archive's size over the original's.
double RoundTrip(const Bytes& original, const archive::Options& options = {}) {
  const Bytes packed = Pack(original, options);
  EXPECT_LE(packed.size(), original.size() + original.size() / 1000 + 512);
  for (const int threads : {1, 3}) {
    const WithSettings settings({.threads = threads});
    Bytes piped;
    archive::Compress(Trickle(original), AppendTo(piped), options);
    EXPECT_TRUE(SameBytes(piped, packed));
    EXPECT_TRUE(SameBytes(Pack(original, options), packed));
    EXPECT_TRUE(SameBytes(Unpack(packed, original.size()), original));
    Bytes restored;
    archive::Decompress(Trickle(packed), AppendTo(restored));
    EXPECT_TRUE(SameBytes(restored, original));
    ExpectPartsWork(original, packed, options);
  }
  return static_cast<double>(packed.size()) / static_cast<double>(original.size());
}

TEST(Archive, RawDataOfEveryLengthAndSpread) {
  std::mt19937 random(1);
  ForEachSimdTarget([&] {
    for (const auto& [dtype, width] :
         {std::pair("fp8", 1), {"fp16", 2}, {"bf16", 2}, {"fp32", 4}, {"fp64", 8}}) {
      for (int round = 0; round < 12; ++round) {
        Bytes bytes =
            DiceElements(random() % (size_t{4} << round) + 1, width,
                         1 + random() % (round % 2 == 0 ? 4 : 60), random() % 9, random());
        bytes.resize(bytes.size() - random() % (width + 1));
        RoundTrip(bytes, {dtype});
      }
    }
  });
}

TEST(Archive, ASampleThatMissesSomethingLosesNothing) {
  Bytes bytes(1200000);
  for (const size_t at : {1U, 333333U, 1199998U}) bytes[at] = 0xFF;
  for (const char* dtype : {"bf16", "fp32"}) EXPECT_LT(RoundTrip(bytes, {dtype}), 0.001);
}

TEST(Archive, ReachesItsSizes) {
  constexpr int64_t kCount = 1 << 20;
  const Bytes bf16 = NormalElements(ACL_BF16, kCount, 0.02F);
  Bytes widened(4 * kCount);
  Bytes rectified = bf16;
  for (size_t i = 0; i < kCount; ++i) {
    StoreAs(LoadAs<uint16_t>(&bf16[2 * i]), &widened[4 * i + 2]);
    if (bf16[2 * i + 1] >= 0x80) StoreAs(uint16_t{0}, &rectified[2 * i]);
  }
  EXPECT_LE(RoundTrip(bf16, {"bf16"}), 0.6625);
  EXPECT_LE(RoundTrip(NormalElements(ACL_FLOAT16, kCount, 0.02F), {"fp16"}), 0.846);
  EXPECT_LE(RoundTrip(widened, {"fp32"}), 0.335);
  EXPECT_LE(RoundTrip(rectified, {"bf16"}), 0.45);
}

TEST(Archive, AnySafetensorsLayoutComesBackWholeAndByTensor) {
  const std::pair<const char*, size_t> dtypes[] = {
      {"BF16", 2}, {"F16", 2}, {"F32", 4}, {"F64", 8}, {"F8_E4M3", 1}, {"I64", 8}, {"F4", 1}};
  std::mt19937 random(2);
  for (int round = 0; round < 25; ++round) {
    SafetensorsBuilder builder;
    std::vector<Bytes> tensors(random() % 12);
    for (size_t i = 0; i < tensors.size(); ++i) {
      const auto [dtype, width] = dtypes[random() % (round % 2 == 0 ? 7 : 2)];
      tensors[i] = DiceElements(random() % (size_t{1} << random() % 21) / width, width,
                                round % 5 == 0 ? 128 : 3, 8, random());
      builder.Add(std::to_string(i), dtype, width, tensors[i]);
      if (random() % 3 == 0) builder.Gap(RandomBytes(random() % (size_t{1} << random() % 17), 1));
    }
    const Bytes file = builder.File();
    RoundTrip(file, {"", [](const std::string& warning) { ADD_FAILURE() << warning; }});
    const Bytes packed = Pack(file);
    archive::Reader reader(packed.data(), packed.size());
    ASSERT_EQ(reader.tensors().size(), tensors.size());
    for (size_t i = 0; i < tensors.size(); ++i)
      EXPECT_TRUE(SameBytes(reader.ReadTensor(std::to_string(i)), tensors[i]));
  }
}

TEST(Archive, TinyAndUnalignedTensorsAreStillCoded) {
  SafetensorsBuilder tiny;
  for (uint32_t i = 0; i < 2000; ++i)
    tiny.Add(std::to_string(i), "BF16", 2, NormalElements(ACL_BF16, 200, 0.02F, i + 1));
  EXPECT_LT(RoundTrip(tiny.File()), 0.62);  // the header is a seventh of it
  SafetensorsBuilder odd;
  for (const size_t gap : {1, 2, 601}) {
    odd.Gap(Bytes(gap));
    odd.Add(std::to_string(gap), "F32", 4, NormalElements(ACL_FLOAT, 100000, 0.02F, gap));
  }
  EXPECT_LT(RoundTrip(odd.File()), 0.835);
}

TEST(Archive, NoiseInManyDtypesStaysWithinTheBound) {
  SafetensorsBuilder builder;
  for (uint32_t i = 0; i < 100; ++i)
    builder.Add(std::to_string(i), i % 2 == 0 ? "F16" : "F32", 2 + i % 2 * 2,
                RandomBytes(40960 - i % 3 * 4, i));
  RoundTrip(builder.File());
  RoundTrip(RandomBytes(3000000, 1));
  EXPECT_LE(archive::CompressBound(size_t{1} << 40), (size_t{1} << 40) / 1000 * 1001);
}

TEST(Archive, OneTensorNeedsNoOther) {
  SafetensorsBuilder builder;
  const Bytes wanted = DiceElements(100000, 2, 3);
  builder.Add("first", "BF16", 2, DiceElements(600000, 2, 3));
  builder.Add("wanted", "BF16", 2, wanted);
  Bytes packed = Pack(builder.File());
  std::fill(packed.begin() + 100000, packed.begin() + 700000, 0);
  archive::Reader reader(packed.data(), packed.size());
  EXPECT_TRUE(SameBytes(reader.ReadTensor("wanted"), wanted));
  EXPECT_SAYS(Complaint([&] { reader.ReadTensor("first"); }), "is damaged");
  EXPECT_SAYS(Complaint([&] { reader.ReadTensor("\x1b"); }), R"(no tensor named "\x1b")");
  EXPECT_SAYS(Complaint([&] { reader.ReadRange(1, UINT64_MAX, {}); }), "go past");
}

TEST(Archive, TheCallersMistakesAndFailuresReachIt) {
  const Bytes bytes = RandomBytes(2000000, 1);
  Bytes small(1500000);
  EXPECT_SAYS(
      Complaint([&] { archive::Compress(bytes.data(), bytes.size(), small.data(), small.size()); }),
      "capacity");
  EXPECT_SAYS(Complaint([&] { Unpack(Pack(bytes), bytes.size() - 1); }), "capacity");
  EXPECT_SAYS(Complaint([&] { Pack(bytes, {"int8"}); }), "must be bf16");
  int writes = 0;
  const archive::Write full = [&](const void*, size_t) {
    ++writes < 3 ? void() : throw std::length_error("full");
  };
  EXPECT_EQ(Complaint([&] { archive::Compress(Trickle(bytes), full); }), "full");
}

}  // namespace
}  // namespace foothill::test
