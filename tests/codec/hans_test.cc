#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "base/bytes.h"
#include "codec/hans_inputs.h"
#include "support/hans_calls.h"
#include "support/variations.h"

namespace foothill::test {
namespace {

TEST(Hans, RoundTripsOverDistributionsAndSplits) {
  std::mt19937 random(1);
  std::map<int, int> modes_seen;
  for (int round = 0; round < 6 * kShapes; ++round) {
    SCOPED_TRACE(round);
    const aclDataType dtype = kFloatDtypes[static_cast<size_t>(round / kShapes % 3)];
    const int64_t count = 32768 + 64 * static_cast<int64_t>(random() % 2500);
    const Bytes input =
        Generate(static_cast<Shape>(round % kShapes), dtype, count, static_cast<uint32_t>(round));
    HansOptions options{.reshuff = random() % 3 == 0};
    if (!options.reshuff)
      options.fixed_bytes =
          512 + static_cast<int64_t>(random()) % (random() % 4 == 0 ? 200 : count);
    const Compressed compressed = Compress(dtype, input, options);
    ASSERT_EQ(compressed.pdf, CountTopBytes(dtype, input));
    ASSERT_TRUE(Restores(compressed, input));
    for (const int mode : compressed.DecodeByReference().block_modes) ++modes_seen[mode];
  }
  for (const int mode : {kRaw, kConstant, kNarrow, kWide}) EXPECT_GT(modes_seen[mode], 5) << mode;
}

TEST(Hans, SameBytesForEveryTargetAndThreadCount) {
  // Two vector cores, so that each has several blocks.
  const Soc soc{"small", kAtlasA2, 2, Socs()[0].unified_buffer_bytes};
  for (const aclDataType dtype : kFloatDtypes) {
    for (const Shape shape : {Shape::kWeights, Shape::kPruned, Shape::kPatchwork}) {
      const Bytes input = Generate(shape, dtype, 300032 + 64);
      std::optional<Compressed> first;
      ForEachSimdTarget([&] {
        for (const int threads : {1, 5}) {
          const WithSettings settings({.soc = &soc, .threads = threads});
          const Compressed compressed = Compress(dtype, input, {.fixed_bytes = 70000});
          if (!first) first = compressed;
          EXPECT_EQ(compressed.pdf, first->pdf);
          EXPECT_TRUE(SameBytes(compressed.mantissa, first->mantissa));
          EXPECT_TRUE(SameBytes(compressed.fixed, first->fixed));
          EXPECT_TRUE(SameBytes(compressed.var, first->var));
          EXPECT_TRUE(Restores(compressed, input));
        }
      });
    }
  }
}

TEST(Hans, AnyPdfIsLosslessAndIsLeftUnchanged) {
  std::vector<codec::Pdf> pdfs(4);
  pdfs[1].fill(INT32_MAX);
  pdfs[2].fill(-1);
  pdfs[3][0x3C] = 1;
  std::mt19937 random(1);
  for (int i = 0; i < 12; ++i) {
    const auto shape = static_cast<Shape>(i % kShapes);
    codec::Pdf pdf =
        CountTopBytes(ACL_BF16, Generate(shape, i % 2 == 0 ? ACL_BF16 : ACL_FLOAT16, 5000));
    for (int changes = i; changes > 0; --changes)
      pdf[random() % 256] = static_cast<int32_t>(random()) >> random() % 32;
    pdfs.push_back(pdf);
  }
  for (const aclDataType dtype : kFloatDtypes) {
    const Bytes input = Generate(Shape::kPatchwork, dtype, 131072 + 64, 0);
    for (const codec::Pdf& pdf : pdfs) {
      const Compressed compressed = Compress(dtype, input, {.fixed_bytes = 30000, .pdf = pdf});
      EXPECT_EQ(compressed.pdf, pdf);
      EXPECT_TRUE(Restores(compressed, input));
    }
  }
}

// The encoders divide by approximation, so every frequency is worth a try.
TEST(Hans, EveryNarrowFrequencyAndASpreadOfWideOnes) {
  std::mt19937 random(1);
  for (int share = 1; share < 256 + 64; ++share) {
    const bool narrow = share < 256;
    codec::Pdf pdf{};
    pdf[0x3C] = narrow ? share : 1 + (share - 256) * 60;
    pdf[0xBC] = (narrow ? 255 : 3995) - pdf[0x3C];
    if (narrow) pdf[0x3D] = 1;
    if (!narrow) std::fill_n(&pdf[0x40], 50, 2);
    std::discrete_distribution<int> symbol(pdf.begin(), pdf.end());
    Bytes input(size_t{2} * 32768);
    for (size_t i = 1; i < input.size(); i += 2) input[i] = static_cast<uint8_t>(symbol(random));
    const Compressed compressed = Compress(ACL_BF16, input, {.pdf = pdf});
    const reference::HansContents contents = compressed.DecodeByReference();
    ASSERT_EQ(contents.block_modes[0], narrow ? kNarrow : kWide) << share;
    ASSERT_TRUE(SameBytes(contents.elements, input)) << share;
  }
}

TEST(Hans, TheBoundSufficesForNoiseHoweverItIsDivided) {
  // The last core's share is as much larger than the others' as it can be.
  const int64_t count = 48 * 32768 + 47 * 64;
  const Bytes input = Generate(Shape::kNoise, ACL_FLOAT16, count);
  const codec::Pdf stale = CountTopBytes(ACL_FLOAT16, Generate(Shape::kWeights, ACL_FLOAT16, 5000));
  for (const int64_t fixed_bytes :
       {int64_t{512}, 512 + int64_t{48} * 31, count, count + 48 * 64, DocumentedBound(count)}) {
    EXPECT_TRUE(
        Restores(Compress(ACL_FLOAT16, input, {.fixed_bytes = fixed_bytes, .pdf = stale}), input))
        << fixed_bytes;
  }
}

// At this size the output is also written with streaming stores.
TEST(Hans, SizeIsWithinFourTenthsOfAPointOfTheEntropyFloor) {
  constexpr int64_t kCount = 1 << 23;
  for (const aclDataType dtype : kFloatDtypes) {
    Bytes input;
    const Bytes part = Generate(Shape::kWeights, dtype, kCount / 8);
    for (int i = 0; i < 8; ++i) input.insert(input.end(), part.begin(), part.end());
    const codec::Pdf pdf = CountTopBytes(dtype, input);
    auto floor = static_cast<double>(input.size() - kCount);
    for (const int32_t times : pdf)
      floor += times == 0 ? 0 : times * std::log2(double{kCount} / times) / 8;

    // Device memory, which is aligned as streaming needs.
    const int64_t size = SizeOf(dtype);
    const int64_t room = DocumentedBound(kCount);
    const DeviceBytes self(input);
    const DeviceBytes counts(1024);
    const DeviceBytes mantissa(input.size() - kCount);
    const DeviceBytes fixed(Bytes(static_cast<size_t>(room)));
    const DeviceBytes out(input.size());
    const auto flat = [&](const DeviceBytes& bytes, int64_t length) {
      return MakeTensor(bytes.data(), dtype, {length / size});
    };
    const TensorHandle parts[] = {flat(mantissa, kCount * (size - 1)), flat(fixed, room),
                                  flat(fixed, 0), MakeTensor(counts.data(), ACL_INT32, {256})};
    ASSERT_OK(Call(kHansEncode, {flat(self, kCount * size).get(), parts[3].get(), true, false,
                                 parts[0].get(), parts[1].get(), parts[2].get()}));
    ASSERT_OK(Call(kHansDecode, {parts[0].get(), parts[1].get(), parts[2].get(), parts[3].get(),
                                 false, flat(out, kCount * size).get()}));
    EXPECT_TRUE(SameBytes(out.Download(), input));
    EXPECT_TRUE(SameBytes(self.Download(), input));
    EXPECT_EQ(LoadAs<codec::Pdf>(counts.Download().data()), pdf);
    const Compressed compressed{dtype, kCount, false, pdf, mantissa.Download(), fixed.Download(),
                                {}};
    EXPECT_LT((static_cast<double>(compressed.Size()) - floor) / static_cast<double>(input.size()),
              0.004)
        << NameOf(dtype);
  }
}

TEST(Hans, ModesSuitTheData) {
  const auto mode = [](Shape shape, aclDataType dtype) {
    return Compress(dtype, Generate(shape, dtype, 32768)).DecodeByReference().block_modes.at(0);
  };
  EXPECT_EQ(mode(Shape::kWeights, ACL_BF16), kNarrow);
  EXPECT_EQ(mode(Shape::kWeights, ACL_FLOAT), kNarrow);
  EXPECT_EQ(mode(Shape::kRelu, ACL_BF16), kNarrow);
  EXPECT_EQ(mode(Shape::kPruned, ACL_BF16), kNarrow);
  EXPECT_EQ(mode(Shape::kWeights, ACL_FLOAT16), kWide);
  EXPECT_EQ(mode(Shape::kLogNormal, ACL_BF16), kWide);
  EXPECT_EQ(mode(Shape::kZeros, ACL_FLOAT), kConstant);
  EXPECT_EQ(mode(Shape::kNoise, ACL_FLOAT), kRaw);
}

TEST(Hans, HeaderHasAscendsSlots) {
  const int64_t count = 5 * 32768 + 192;
  const Bytes input = Generate(Shape::kWeights, ACL_BF16, count);
  const Compressed spilled = Compress(ACL_BF16, input, {.fixed_bytes = 512 + 5 * 4096});
  EXPECT_EQ(spilled.Slot(0), 12138);
  EXPECT_EQ(spilled.Slot(1), 5);
  EXPECT_EQ(spilled.Slot(2), count / 64);
  EXPECT_EQ(spilled.Slot(3), 0);
  EXPECT_EQ(spilled.Slot(4), count / 64);
  for (size_t core = 0; core < 56; ++core) {
    EXPECT_EQ(spilled.Slot(8 + core), core < 5 ? 4096 : 0);
    EXPECT_EQ(spilled.Slot(64 + core) > 0, core < 5);
  }
  const Compressed packed = Compress(ACL_BF16, input, {.reshuff = true});
  EXPECT_EQ(packed.Slot(3), count / 64);
  EXPECT_EQ(packed.SumOfSlots(64, 120), 0);
  EXPECT_EQ(packed.Size(), spilled.Size());
}

TEST(Hans, CoresFollowTheProfileButAnyProfileDecodes) {
  const Bytes input(size_t{2} * 50 * 32768, 0x3C);
  EXPECT_EQ(Compress(ACL_BF16, input).Slot(1), 48);
  const Compressed compressed = Compress(ACL_BF16, input);
  const WithSettings settings(OnSoc("Ascend910B3"));
  EXPECT_EQ(Compress(ACL_BF16, input).Slot(1), 40);
  EXPECT_TRUE(Restores(compressed, input));
}

TEST(Hans, BuffersMayBeCutToWhatIsUsed) {
  const Bytes input = Generate(Shape::kWeights, ACL_FLOAT, 100032);
  const auto cut = [](Bytes& buffer, int64_t used) {
    EXPECT_TRUE(std::all_of(buffer.begin() + used, buffer.end(),
                            [](uint8_t byte) { return byte == kUnwritten; }));
    buffer = Bytes(buffer.begin(), buffer.begin() + used);
  };
  Compressed packed = Compress(ACL_FLOAT, input, {.reshuff = true});
  cut(packed.fixed, 512 + packed.SumOfSlots(8, 64));
  cut(packed.var, 0);
  EXPECT_TRUE(Restores(packed, input));
  Compressed spilled = Compress(ACL_FLOAT, input, {.fixed_bytes = 10000});
  cut(spilled.var, spilled.SumOfSlots(64, 120));
  EXPECT_TRUE(Restores(spilled, input));
}

// Every second element, with guards between.
Bytes Spread(const Bytes& dense, size_t size) {
  Bytes spread(2 * dense.size(), 0xCD);
  for (size_t i = 0; i < dense.size(); ++i) spread[i + i / size * size] = dense[i];
  return spread;
}

TEST(Hans, EveryTensorMayBeStrided) {
  for (const aclDataType dtype : {ACL_BF16, ACL_FLOAT}) {
    const auto size = static_cast<size_t>(SizeOf(dtype));
    const Bytes input = Generate(Shape::kWeights, dtype, 65536);
    const Compressed dense = Compress(dtype, input, {.fixed_bytes = 9000});
    const auto* counts = reinterpret_cast<const uint8_t*>(dense.pdf.data());
    const Bytes dense_pdf(counts, counts + sizeof dense.pdf);
    const auto blank = [](const Bytes& like, size_t bytes) {
      return Spread(Bytes(like.size(), kUnwritten), bytes);
    };
    const auto strided = [](const Bytes& bytes, aclDataType type) {
      return MakeTensor(bytes.data(), type, {std::ssize(bytes) / SizeOf(type) / 2}, {2});
    };
    Bytes pdf = blank(dense_pdf, 4);
    Bytes mantissa = blank(dense.mantissa, size);
    Bytes fixed = blank(dense.fixed, size);
    Bytes var = blank(dense.var, size);
    Bytes out = blank(input, size);
    const TensorHandle parts[] = {strided(mantissa, dtype), strided(fixed, dtype),
                                  strided(var, dtype), strided(pdf, ACL_INT32)};
    ASSERT_OK(Call(kHansEncode, {strided(Spread(input, size), dtype).get(), parts[3].get(), true,
                                 false, parts[0].get(), parts[1].get(), parts[2].get()}));
    EXPECT_TRUE(SameBytes(pdf, Spread(dense_pdf, 4)));
    EXPECT_TRUE(SameBytes(mantissa, Spread(dense.mantissa, size)));
    EXPECT_TRUE(SameBytes(fixed, Spread(dense.fixed, size)));
    EXPECT_TRUE(SameBytes(var, Spread(dense.var, size)));
    ASSERT_OK(Call(kHansDecode, {parts[0].get(), parts[1].get(), parts[2].get(), parts[3].get(),
                                 false, strided(out, dtype).get()}));
    EXPECT_TRUE(SameBytes(out, Spread(input, size)));
  }
}

}  // namespace
}  // namespace foothill::test
