// Run only on request, by `./dev test huge`: these need 10 GiB of memory and some minutes.
#include <algorithm>
#include <bit>
#include <cstring>

#include "accuracy/trial.h"
#include "base/bytes.h"
#include "ops/direct.h"
#include "support/hans_calls.h"

namespace foothill::test {
namespace {

constexpr int64_t kCount = (int64_t{1} << 31) + (1 << 24) + 64;
constexpr auto kBytes = static_cast<size_t>(2 * kCount);

// The pattern's length is prime, so an offset that wrapped at a power of two would show.
constexpr int64_t kPeriod = 1000003;

void Repeat(const Bytes& pattern, const DeviceBytes& memory) {
  for (size_t at = 0; at < kBytes; at += pattern.size())
    std::memcpy(memory.data() + at, pattern.data(), std::min(pattern.size(), kBytes - at));
}

bool Repeats(const Bytes& pattern, const DeviceBytes& memory) {
  for (size_t at = 0; at < kBytes; at += pattern.size()) {
    if (std::memcmp(memory.data() + at, pattern.data(), std::min(pattern.size(), kBytes - at)) != 0)
      return false;
  }
  return true;
}

TEST(Huge, ActivationsPassTwoToThe31Elements) {
  const Bytes pattern = NormalElements(ACL_BF16, kPeriod, 2);
  const DeviceBytes x(kBytes);
  for (const Operator* op : {&kHardshrink, &kSwish, &kRelu, &kSiluBackward, &kMul}) {
    Repeat(pattern, x);
    const Activation activation{op, 0.5F};
    const TensorHandle tensor = MakeTensor(x.data(), ACL_BF16, {kCount});
    ASSERT_OK(activation.Call(tensor, tensor));
    EXPECT_TRUE(Repeats(activation.Map(ACL_BF16, pattern), x)) << op->name;
  }
}

TEST(Huge, HansPassesTwoToThe31ElementsAndItsPdfSaturates) {
  const DeviceBytes x(kBytes);
  const DeviceBytes pdf(1024);
  const DeviceBytes mantissa(kCount);
  const int64_t room = DocumentedBound(kCount) / 2 + 1;
  const DeviceBytes coded(static_cast<size_t>(2 * room));
  const TensorHandle whole = MakeTensor(x.data(), ACL_BF16, {kCount});
  const TensorHandle parts[] = {MakeTensor(mantissa.data(), ACL_BF16, {kCount / 2}),
                                MakeTensor(coded.data(), ACL_BF16, {1 << 20}),
                                MakeTensor(coded.data(), ACL_BF16, {room - (1 << 20)}, {}, 1 << 20),
                                MakeTensor(pdf.data(), ACL_INT32, {256})};
  Bytes sparse = NormalElements(ACL_BF16, kPeriod, 0.02F);
  std::fill(sparse.begin() + 2000, sparse.end(), 0);
  // Noise is stored raw, which takes the offsets in `var` past 2^31 too.
  for (const Bytes& pattern :
       {NormalElements(ACL_BF16, kPeriod, 0.02F), RandomBytes(2 * kPeriod, 1), sparse}) {
    Repeat(pattern, x);
    ASSERT_OK(Call(kHansEncode, {whole.get(), parts[3].get(), true, false, parts[0].get(),
                                 parts[1].get(), parts[2].get()}));
    ASSERT_OK(aclrtMemset(x.data(), kBytes, 0xFF, kBytes));
    ASSERT_OK(Call(kHansDecode, {parts[0].get(), parts[1].get(), parts[2].get(), parts[3].get(),
                                 false, whole.get()}));
    EXPECT_TRUE(Repeats(pattern, x));
  }
  EXPECT_EQ(LoadAs<int32_t>(pdf.Download().data()), INT32_MAX);
}

// One in 11 of the fp32 inputs from 2^-8 to 128 in magnitude; below that, functions are nearly
// straight, and the sweep covers them. The last input varies, and any other is 1.
TEST(Huge, Fp32InputsThatMatter) {
  for (const Operator* op : ActivationOperators()) {
    if (op->function->fp32_ulps < 2) continue;
    constexpr int64_t kPart = 1 << 20;
    const accuracy::Case described = accuracy::UsualCase(*op, ACL_FLOAT, {kPart});
    const accuracy::Trial trial(described, 0);
    const std::vector<TensorView> inputs = InputsOfFirstStep(trial.arguments());
    std::fill_n(reinterpret_cast<float*>(inputs.front().data()), kPart, 1.0F);
    auto* values = reinterpret_cast<float*>(inputs.back().data());
    accuracy::Verdict worst;
    for (auto bits = std::bit_cast<uint32_t>(0x1p-8F); bits < std::bit_cast<uint32_t>(128.0F);) {
      for (int64_t i = 0; i < kPart; i += 2) {
        values[i] = std::bit_cast<float>(bits += 11);
        values[i + 1] = -values[i];
      }
      const accuracy::Expectation expectation(trial.arguments());
      direct::Run(trial.arguments());
      if (const accuracy::Verdict verdict = expectation.Judge(EngineKind::kNative);
          verdict.worst_ulps > worst.worst_ulps)
        worst = verdict;
    }
    std::cout << op->name << ": at worst " << worst.worst_ulps << " ulp, at " << worst.worst_input
              << std::endl;
    EXPECT_TRUE(worst.has_passed) << worst.detail;
  }
}

}  // namespace
}  // namespace foothill::test
