// What only the GPU's HANS has to get right. The kernel suites hold it to the CPU's bytes too.
#include <random>

#include "base/bytes.h"
#include "codec/golden_inputs.h"
#include "support/hans_calls.h"
#include "support/stream_file.h"
#include "support/variations.h"

namespace foothill::test {
namespace {

TEST(GpuHans, TheEncoderWritesTheGoldenStreams) {
  for (const GoldenCase& golden : GoldenCases()) {
    SCOPED_TRACE(golden.file);
    const Soc soc{"golden", kAtlasA2, golden.cores, 0};
    const WithSettings settings({.soc = &soc});
    const StreamFile file = StreamFile::Parse(ReadFile(GoldenFolder() / golden.file)).value();
    const Compressed written =
        Compress(golden.element_bytes == 2 ? ACL_BF16 : ACL_FLOAT, GoldenInput(golden),
                 {golden.reshuff, static_cast<int64_t>(golden.fixed_bytes), file.front.pdf});
    // The files have zeros where the encoder writes nothing.
    for (const auto& [actual, stored] :
         {std::pair{&written.fixed, &file.fixed}, {&written.var, &file.var}}) {
      ASSERT_GE(actual->size(), stored->size());
      for (size_t i = 0; i < stored->size(); ++i)
        ASSERT_TRUE((*actual)[i] == (*stored)[i] ||
                    ((*actual)[i] == kUnwritten && (*stored)[i] == 0))
            << i;
    }
  }
}

// Its first stream needs more than a quarter of the block's room, and its ring is emptied fastest.
TEST(GpuHans, OneStreamThatIsAllEscapes) {
  Bytes input = NormalElements(ACL_BF16, 32768 + 64, 0.02F);
  for (const int common : {1, 200}) {
    codec::Pdf pdf{};
    pdf[0x3C] = 1000000;
    std::fill_n(&pdf[0x80], std::min(common, 128), 1000);
    for (size_t i = 0; i < input.size() / 2; ++i)
      input[2 * i + 1] = i / 32 % 4 == 1 ? static_cast<uint8_t>(i % 7) : 0x3C;
    const Compressed compressed = Compress(ACL_BF16, input, {.reshuff = true, .pdf = pdf});
    EXPECT_EQ(compressed.DecodeByReference().block_modes, std::vector{common == 1 ? 3 : 4});
    EXPECT_GT(compressed.Slot(128 + 5), 32768 / 2);
    EXPECT_TRUE(Restores(compressed, input));
  }
}

// The header alone tells the mode, but the bytes tell every frequency of the symbols that occur.
TEST(GpuHans, TablesOfManyShapes) {
  std::mt19937 random(1);
  for (int round = 0; round < 64 / FOOTHILL_TEST_THINNING; ++round) {
    codec::Pdf pdf{};
    const int kinds = round % 4 == 0   ? 256
                      : round % 4 == 1 ? 17
                                       : 1 + static_cast<int>(random() % 40);
    for (int key = 0; key < kinds; ++key) {
      const int spread = round % 3 == 0 ? 1 : 1 << random() % 12;  // with many ties, or with few
      pdf[codec::SymbolOf(key < 2 ? key : (key + (kinds < 256 ? 3 * round : 0)) % 256)] =
          (1 + static_cast<int>(random() % 2)) * spread;
    }
    pdf[codec::SymbolOf(1)] *= round % 4 == 0 ? 300 : 1;
    std::discrete_distribution<int> symbol(pdf.begin(), pdf.end());
    Bytes input(size_t{2} * 32768);
    for (size_t i = 1; i < input.size(); i += 2) input[i] = static_cast<uint8_t>(symbol(random));
    ASSERT_TRUE(Restores(Compress(ACL_BF16, input, {.pdf = pdf}), input)) << round;
  }
}

// In the memory that a real program uses, with nothing waiting between the two operators.
TEST(GpuHans, OffloadsToPinnedHostMemoryAtAnyAlignment) {
  constexpr int64_t kCount = 3 * 32768 + 64;
  constexpr int64_t kFixed = 9000;
  const Bytes input = NormalElements(ACL_BF16, kCount, 0.02F);
  const Compressed expected = Compress(ACL_BF16, input, {.fixed_bytes = kFixed});
  for (const size_t shift : {0, 2}) {
    void* pinned = nullptr;
    ASSERT_OK(aclrtMallocHost(&pinned, shift + expected.var.size()));
    uint8_t* var = static_cast<uint8_t*>(pinned) + shift;
    std::fill_n(var, expected.var.size(), kUnwritten);
    const DeviceBytes self(input);
    const DeviceBytes pdf(1024);
    const DeviceBytes mantissa(shift + kCount);
    const DeviceBytes fixed(Bytes(kFixed, kUnwritten));
    const DeviceBytes out(input.size());
    const TensorHandle parts[] = {MakeTensor(mantissa.data() + shift, ACL_BF16, {kCount / 2}),
                                  MakeTensor(fixed.data(), ACL_BF16, {kFixed / 2}),
                                  MakeTensor(var, ACL_BF16, {std::ssize(expected.var) / 2}),
                                  MakeTensor(pdf.data(), ACL_INT32, {256})};
    ASSERT_OK(
        Launch(kHansEncode, {MakeTensor(self.data(), ACL_BF16, {kCount}).get(), parts[3].get(),
                             true, false, parts[0].get(), parts[1].get(), parts[2].get()}));
    ASSERT_OK(Call(kHansDecode, {parts[0].get(), parts[1].get(), parts[2].get(), parts[3].get(),
                                 false, MakeTensor(out.data(), ACL_BF16, {kCount}).get()}));
    EXPECT_TRUE(SameBytes(fixed.Download(), expected.fixed));
    EXPECT_TRUE(SameBytes(Bytes(var, var + expected.var.size()), expected.var));
    EXPECT_TRUE(SameBytes(out.Download(), input));
    ASSERT_OK(aclrtFreeHost(pinned));
  }
}

// Cores are followed side by side, each from where the header says that it starts.
TEST(GpuHans, AForgedHeaderCannotMoveACoreAstray) {
  const Bytes input = NormalElements(ACL_BF16, 3 * 32768, 0.02F);
  for (const bool reshuff : {false, true}) {
    const Compressed good = Compress(ACL_BF16, input, {reshuff, reshuff ? 0 : 9000});
    for (const size_t slot : {1, 3, 4, 8, 9, 10, 11, 64, 65, 66, 119, 120, 121}) {
      for (const uint32_t change : {1U, 32U, -32U, 1U << 31}) {
        Compressed forged = good;
        StoreAs(LoadAs<uint32_t>(&good.fixed[4 * slot]) + change, &forged.fixed[4 * slot]);
        StoreAs(LoadAs<codec::HansHeader>(forged.fixed.data()).ComputeChecksum(),
                &forged.fixed[504]);
        Bytes out;
        EXPECT_FAILS(forged.Decode(out), ACL_ERROR_RT_AICORE_EXCEPTION, "aclnnHansDecode failed")
            << "slot " << slot << " changed by " << change;
      }
    }
  }
}

}  // namespace
}  // namespace foothill::test
