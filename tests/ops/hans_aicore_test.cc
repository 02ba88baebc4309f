// HANS's Ascend C kernels, held to the native engine's bytes, and to no finding of any check.
#include <map>
#include <set>

#include "aicore/observers/inspection.h"
#include "base/bytes.h"
#include "base/report.h"
#include "codec/hans_inputs.h"
#include "engines/native/engine.h"
#include "plan/kernel_step.h"
#include "support/variations.h"

namespace foothill::test {
namespace {

constexpr int64_t kLeast = 32768;
constexpr int64_t kBlockElements = 131072;

// That check more than doubles the time. Tests that only vary the values go without it.
Settings WithoutPipeRace(const Soc* soc = Socs().data()) {
  return {.soc = soc, .soc_is_set = true, .threads = 2, .checks = ~SetOf(Kind::kPipeRace)};
}

struct Launched {
  std::vector<Finding> findings;
  int64_t blocks = 0;
  uint64_t key = 0;

  std::string Reports() const {
    std::string text;
    for (const Finding& finding : findings) text += FullReport(finding, false);
    return text;
  }
};

// Unlike an aclnn call, this shows warnings too.
Launched LaunchOnAicore(const Operator& op, const std::vector<Operand>& operands) {
  Executor executor(op, EngineOf(EngineKind::kAicore));
  ReadOperands(operands, executor.arguments);
  Prepare(executor);
  static Bytes workspace;  // which so starts as junk, and then holds what earlier launches left
  workspace.resize(std::max<size_t>(workspace.size(), executor.plan.workspace_bytes()), 0xEE);
  const Tiling& tiling =
      std::get<KernelStep>(executor.plan.steps().front().primitive).kernel->tiling;
  Launched launched{{}, tiling.blocks, tiling.key};
  const KernelLauncher inspect = [&](const aicore::Kernel& kernel) {
    launched.findings = checks::Inspect(kernel);
  };
  RunOnHost(executor.plan, workspace.data(), &inspect);
  return launched;
}

TensorHandle Whole(const Bytes& bytes, aclDataType dtype) {
  return MakeTensor(bytes.data(), dtype, {std::ssize(bytes) / SizeOf(dtype)});
}

Launched EncodeOnAicore(const Bytes& input, bool statistic, Compressed& to) {
  for (Bytes* buffer : {&to.mantissa, &to.fixed, &to.var}) std::ranges::fill(*buffer, kUnwritten);
  if (statistic) to.pdf.fill(-7);
  return LaunchOnAicore(
      kHansEncode, {Whole(input, to.dtype).get(), MakeTensor(to.pdf.data(), ACL_INT32, {256}).get(),
                    statistic, to.reshuff, Whole(to.mantissa, to.dtype).get(),
                    Whole(to.fixed, to.dtype).get(), Whole(to.var, to.dtype).get()});
}

Launched DecodeOnAicore(const Compressed& from, Bytes& out) {
  out.assign(static_cast<size_t>(from.count * SizeOf(from.dtype)), kUnwritten);
  return LaunchOnAicore(
      kHansDecode,
      {Whole(from.mantissa, from.dtype).get(), Whole(from.fixed, from.dtype).get(),
       Whole(from.var, from.dtype).get(), MakeTensor(from.pdf.data(), ACL_INT32, {256}).get(),
       from.reshuff, Whole(out, from.dtype).get()});
}

void ExpectDecodes(const Compressed& compressed, const Bytes& input) {
  Bytes out;
  EXPECT_EQ(DecodeOnAicore(compressed, out).Reports(), "");
  EXPECT_TRUE(SameBytes(out, input));
}

// The bytes that no block occupies count too: both engines must leave them alone.
Compressed ExpectEncodesAsNative(aclDataType dtype, const Bytes& input,
                                 const HansOptions& options = {}) {
  const Compressed native = Compress(dtype, input, options);
  Compressed ours = native;
  const Launched launched = EncodeOnAicore(input, !options.pdf, ours);
  EXPECT_EQ(launched.Reports(), "");
  EXPECT_EQ(launched.blocks,
            std::min<int64_t>(ours.count / kLeast, CurrentSettings().soc->vector_cores));
  EXPECT_EQ(launched.key, SizeOf(dtype));
  EXPECT_EQ(ours.pdf, options.pdf.value_or(CountTopBytes(dtype, input)));
  EXPECT_TRUE(SameBytes(ours.mantissa, native.mantissa));
  EXPECT_TRUE(SameBytes(ours.fixed, native.fixed));
  EXPECT_TRUE(SameBytes(ours.var, native.var));
  return ours;
}

// Returns the blocks' modes.
std::vector<int> ExpectBothWays(aclDataType dtype, const Bytes& input,
                                const HansOptions& options = {}) {
  const Compressed compressed = ExpectEncodesAsNative(dtype, input, options);
  ExpectDecodes(compressed, input);
  return compressed.DecodeByReference().block_modes;
}

Bytes DrawnFrom(const codec::Pdf& pdf, std::mt19937& random) {
  std::discrete_distribution<int> symbol(pdf.begin(), pdf.end());
  Bytes input(2 * kLeast);
  for (size_t i = 1; i < input.size(); i += 2) input[i] = static_cast<uint8_t>(symbol(random));
  return input;
}

TEST(HansKernels, EveryModeAndPlaceForBothSizes) {
  // The tails are around a row of 128 and a tile of 4,096. `fixed` takes all, none, just a block's
  // header, or a part.
  const struct {
    Shape shape;
    aclDataType dtype;
    int64_t count;
    HansOptions options;
    std::vector<int> modes;
  } cases[] = {
      {Shape::kWeights, ACL_BF16, kLeast, {.reshuff = true}, {kNarrow}},
      {Shape::kWeights, ACL_FLOAT16, kLeast + 64, {.fixed_bytes = 7004}, {kWide}},
      {Shape::kHeavyTails, ACL_BF16, 2 * kLeast + 64, {.fixed_bytes = 9000}, {kWide, kWide}},
      {Shape::kNoise, ACL_FLOAT16, kLeast + 4032, {.fixed_bytes = 512 + 32}, {kRaw}},
      {Shape::kZeros, ACL_BF16, 3 * kLeast + 320, {}, {kConstant, kConstant, kConstant}},
      {Shape::kPruned, ACL_FLOAT, kLeast + 128, {.fixed_bytes = 512}, {kNarrow}},
      {Shape::kLogNormal, ACL_FLOAT, kLeast + 192, {.fixed_bytes = 512 + 32}, {kWide}},
      {Shape::kNoise, ACL_FLOAT, kLeast + 64, {.fixed_bytes = 7004}, {kRaw}},
      {Shape::kZeros, ACL_FLOAT, kLeast, {.reshuff = true}, {kConstant}},
  };
  for (const auto& each : cases) {
    SCOPED_TRACE(&each - cases);
    const Bytes input = Generate(each.shape, each.dtype, each.count);
    EXPECT_EQ(ExpectBothWays(each.dtype, input, each.options), each.modes);
  }
}

// Weights in the last `tail` elements of each share, and else zeros, whose blocks are quick.
Bytes MostlyZeros(int64_t cores, int64_t share, int64_t tail) {
  const Bytes weights = Generate(Shape::kWeights, ACL_BF16, tail);
  Bytes input(static_cast<size_t>(2 * cores * share));
  for (int64_t core = 1; core <= cores; ++core)
    std::ranges::copy_backward(weights, input.begin() + 2 * core * share);
  return input;
}

codec::Pdf PdfOfWeights() {
  return CountTopBytes(ACL_BF16, Generate(Shape::kWeights, ACL_BF16, 5000));
}

TEST(HansKernels, CoresWithSeveralBlocks) {
  const Soc soc{"small", kAtlasA2, 2, Socs()[0].unified_buffer_bytes};
  const WithSettings settings({.soc = &soc, .threads = 2});
  // Each core's first block fits in `fixed`, and its second does not.
  const Bytes input = MostlyZeros(2, kBlockElements + 4160, 4160);
  EXPECT_EQ(ExpectBothWays(ACL_BF16, input, {.fixed_bytes = 2000, .pdf = PdfOfWeights()}),
            (std::vector<int>{kConstant, kNarrow, kConstant, kNarrow}));
  // The first share is exactly a block. The other has one loop more, too few symbols to code.
  EXPECT_EQ(ExpectBothWays(ACL_BF16, MostlyZeros(1, 2 * kBlockElements + 64, 64),
                           {.reshuff = true, .pdf = PdfOfWeights()}),
            (std::vector<int>{kConstant, kConstant, kRaw}));
}

TEST(HansKernels, EveryProductThatHasHans) {
  const Bytes small = Generate(Shape::kRelu, ACL_BF16, kLeast);
  const Bytes large = MostlyZeros(1, 49 * kLeast + 64, 4096);
  std::map<int, Compressed> by_cores;
  for (const Soc& soc : Socs()) {
    if ((soc.family & kHansEncode.socs) == 0) continue;
    SCOPED_TRACE(soc.name);
    const WithSettings settings(WithoutPipeRace(&soc));
    ExpectBothWays(ACL_BF16, small);
    if (by_cores.contains(soc.vector_cores)) continue;
    by_cores[soc.vector_cores] =
        ExpectEncodesAsNative(ACL_BF16, large, {.fixed_bytes = 9000, .pdf = PdfOfWeights()});
  }
  // Fewer cores than wrote the stream.
  const WithSettings settings(WithoutPipeRace(FindSoc("Ascend910B3")));
  EXPECT_EQ(by_cores.at(40).Slot(1), 40);
  ExpectDecodes(by_cores.at(48), large);
}

TEST(HansKernels, AnyPdfIsUsedAsGiven) {
  const WithSettings settings(WithoutPipeRace());
  std::vector<codec::Pdf> pdfs(4);
  pdfs[1].fill(INT32_MAX);
  pdfs[2].fill(-1);
  pdfs[3][0x3C] = 1;
  pdfs.push_back(CountTopBytes(ACL_BF16, Generate(Shape::kLogNormal, ACL_BF16, 5000)));
  pdfs.push_back(CountTopBytes(ACL_BF16, Generate(Shape::kWeights, ACL_BF16, 50)));
  pdfs.push_back(pdfs.back());
  pdfs.back()[0x3C] = pdfs.back()[0xBC] = INT32_MAX;
  pdfs.back()[0x3B] = INT32_MIN;
  const Bytes input = Generate(Shape::kWeights, ACL_BF16, kLeast + 64);
  for (size_t i = 0; i < pdfs.size(); ++i) {
    SCOPED_TRACE(i);
    ExpectBothWays(ACL_BF16, input, {.reshuff = i % 2 == 0, .pdf = pdfs[i]});
  }
}

// The kernel derives the table anew, and divides by each frequency in floats.
TEST(HansKernels, TablesOfManyShapes) {
  const WithSettings settings(WithoutPipeRace());
  std::mt19937 random(1);
  std::set<int> modes;
  for (int round = 0; round < 4 + 16 / FOOTHILL_TEST_THINNING; ++round) {
    SCOPED_TRACE(round);
    // More candidates than a wide table holds, more than a narrow one does, and fewer.
    const int kinds[] = {256, 17, 2 + static_cast<int>(random() % 8), 2 + round};
    const int count = kinds[round % 4];
    codec::Pdf pdf{};
    for (int key = 0; key < count; ++key) {
      const int spread = round % 3 == 0 ? 1 : 1 << random() % 8;  // with many ties, or with few
      pdf[codec::SymbolOf(key < 2 || count == 256 ? key : (key + 3 * round) % 256)] =
          (1 + static_cast<int>(random() % 2)) * spread;
    }
    if (count >= 17) pdf[codec::SymbolOf(1)] = 40 * count;
    const Bytes input = DrawnFrom(pdf, random);
    const Compressed compressed = ExpectEncodesAsNative(ACL_BF16, input, {.pdf = pdf});
    if (round % 5 == 0) ExpectDecodes(compressed, input);
    modes.insert(compressed.DecodeByReference().block_modes.at(0));
  }
  EXPECT_EQ(modes, (std::set<int>{kNarrow, kWide}));
}

// That stream fills its room in the workspace, and empties its window in the UB fastest.
TEST(HansKernels, OneStreamThatIsAllEscapes) {
  const WithSettings settings(WithoutPipeRace());
  Bytes input(2 * (kLeast + 64));
  for (size_t i = 0; i < input.size() / 2; ++i)
    input[2 * i + 1] = i / 32 % 4 == 1 ? static_cast<uint8_t>(i % 7) : 0x3C;
  for (const Mode mode : {kNarrow, kWide}) {
    codec::Pdf pdf{};
    pdf[0x3C] = 1000000;
    std::fill_n(&pdf[0x80], mode == kNarrow ? 1 : 128, 1000);
    EXPECT_EQ(ExpectBothWays(ACL_BF16, input, {.pdf = pdf}), std::vector<int>{mode});
  }
}

TEST(HansKernels, OneOtherSymbolMakesABlockNotConstant) {
  const WithSettings settings(WithoutPipeRace());
  for (const int64_t at : {int64_t{0}, int64_t{4095}, kLeast + 63}) {
    Bytes input(2 * (kLeast + 64), 0x80);
    input[static_cast<size_t>(2 * at + 1)] = at == 0 ? 0xFF : 0;
    EXPECT_EQ(ExpectBothWays(ACL_FLOAT16, input), std::vector<int>{kNarrow}) << at;
  }
}

TEST(HansKernels, GoldenStreamsDecode) {
  std::set<int> modes;
  for (const GoldenCase& golden : GoldenCases()) {
    SCOPED_TRACE(golden.file);
    const Bytes input = GoldenInput(golden);
    ExpectDecodes(Stored(golden, input), input);
    modes.insert(golden.block_modes.begin(), golden.block_modes.end());
  }
  EXPECT_EQ(modes, (std::set<int>{kRaw, kConstant, kNarrow, kWide}));
}

// The kernel's own assertions must stop it, before any guard of the virtual core has to.
void ExpectRefused(const Compressed& damaged, std::string_view words) {
  EXPECT_THROW(damaged.DecodeByReference(), std::runtime_error);
  Bytes out;
  const Launched launched = DecodeOnAicore(damaged, out);
  EXPECT_NE(launched.Reports().find(words), std::string::npos) << launched.Reports();
  for (const Finding& finding : launched.findings)
    EXPECT_EQ(finding.kind, Kind::kAssertion) << Headline(finding);
}

void AddToSlot(Compressed& compressed, size_t slot, uint32_t change) {
  uint8_t* word = &compressed.fixed[4 * slot];
  StoreAs(LoadAs<uint32_t>(word) + change, word);
}

TEST(HansKernels, AForgedHeaderIsRefused) {
  const Bytes input = Generate(Shape::kWeights, ACL_BF16, 2 * kLeast);
  for (const bool reshuff : {false, true}) {
    const Compressed good = Compress(ACL_BF16, input, {reshuff, reshuff ? 0 : 9000});
    for (const size_t slot :
         {1, 2, 3, 4, 8, 9, 10, 63, 64, 65, 119, 120, 121, 122, 123, 124, 125}) {
      for (const uint32_t change : {1U, -1U, 32U, -32U, 1U << 24, 1U << 31}) {
        SCOPED_TRACE(fmt::format("slot {} changed by {}", slot, change));
        Compressed forged = good;
        AddToSlot(forged, slot, change);
        StoreAs(LoadAs<codec::HansHeader>(forged.fixed.data()).ComputeChecksum(),
                &forged.fixed[504]);
        ExpectRefused(forged, "assertion");
      }
    }
  }
}

TEST(HansKernels, AFlippedBitInAnyKindOfBlockIsRefused) {
  std::mt19937 random(1);
  for (const Shape shape : {Shape::kWeights, Shape::kLogNormal, Shape::kNoise, Shape::kZeros}) {
    Compressed damaged =
        Compress(ACL_BF16, Generate(shape, ACL_BF16, kLeast), {.fixed_bytes = 512});
    const auto bits = static_cast<size_t>(8 * damaged.Slot(64));
    damaged.var.resize(bits / 8);
    for (size_t round = 0; round < 40; ++round) {
      // The padding, the block's header, and anywhere.
      const size_t bit = round == 0 ? bits - 1 : random() % (round % 2 == 0 ? 256 : bits);
      damaged.var[bit / 8] ^= 1 << bit % 8;
      ExpectRefused(damaged, "assertion");
      damaged.var[bit / 8] ^= 1 << bit % 8;
    }
  }
}

// With its checksum made right, and `fixed` cut where the block ends.
TEST(HansKernels, AForgedBlockIsRefused) {
  const WithSettings settings(WithoutPipeRace());
  constexpr size_t kSize = 130, kMode = 131, kFirstStream = 132, kLastStream = 135, kBody = 136;
  for (const aclDataType dtype : {ACL_BF16, ACL_FLOAT16}) {  // narrow, and wide
    Compressed good = Compress(dtype, Generate(Shape::kWeights, dtype, kLeast), {.reshuff = true});
    good.fixed.resize(static_cast<size_t>(512 + good.Slot(8)));
    const auto expect_refused = [&](std::string_view words, const auto& forge) {
      Compressed forged = good;
      forge(forged);
      StoreAs(codec::ChecksumOf(std::span(forged.fixed).subspan(520)), &forged.fixed[512]);
      ExpectRefused(forged, words);
    };
    for (const uint32_t change : {1U, -1U, -2U, 1U << 8, 1U << 16})
      expect_refused("inconsistent", [&](Compressed& c) { AddToSlot(c, kMode, change); });
    expect_refused("it claims", [](Compressed& c) { AddToSlot(c, kSize, 1U << 31); });
    expect_refused("fixed has", [](Compressed& c) { AddToSlot(c, kSize, 32); });
    expect_refused("inconsistent", [](Compressed& c) {  // the sum is right modulo 2^32
      AddToSlot(c, kFirstStream, 1U << 31);
      AddToSlot(c, kLastStream, 1U << 31);
    });
    for (const auto bytes : {2U, static_cast<uint32_t>(good.Slot(kLastStream))}) {
      expect_refused("does not end", [&](Compressed& c) {
        AddToSlot(c, kFirstStream, bytes);
        AddToSlot(c, kLastStream, -bytes);
      });
    }
    // States out of range, and streams that run on far past the block's end.
    for (const uint8_t fill : {0x00, 0xFF}) {
      for (const size_t from : {4 * kBody, good.fixed.size() * 7 / 8}) {
        expect_refused("does not end", [&](Compressed& c) {
          std::fill(c.fixed.begin() + static_cast<ptrdiff_t>(from), c.fixed.end(), fill);
        });
      }
    }
  }
}

}  // namespace
}  // namespace foothill::test
