// Run only on request, by `./dev test huge`: these need 10 GiB of memory and some minutes.
#include <algorithm>
#include <bit>
#include <cstring>

#include "base/bytes.h"
#include "ops/accuracy.h"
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
  for (const Operator* op : ActivationOperators()) {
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

// Below 2^-30 and above 256 the results are x / 2, 1 / 2, x, 1 or 0, which the sweep covers.
TEST(Huge, EveryFp32InputThatMatters) {
  for (const Operator* op : {&kSigmoid, &kSwish}) {
    const Activation activation{op, 1};
    double worst = 0;
    std::vector<float> values(1 << 20);
    for (auto bits = std::bit_cast<uint32_t>(0x1p-30F); bits < std::bit_cast<uint32_t>(256.0F);) {
      for (size_t i = 0; i < values.size(); i += 2) {
        values[i] = std::bit_cast<float>(bits++);
        values[i + 1] = -values[i];
      }
      const Bytes input = ElementsOf(ACL_FLOAT, values);
      const Bytes output = activation.Map(ACL_FLOAT, input);
      const std::vector<long double> exact = activation.Exact(ACL_FLOAT, input);
      for (size_t i = 0; i < exact.size(); ++i)
        worst = std::max(worst, UlpError(LoadAs<float>(&output[4 * i]), exact[i], ACL_FLOAT));
    }
    std::cout << op->name << ": at worst " << worst << " ulp\n";
    EXPECT_LE(worst, op->reference.fp32_ulps);
  }
}

}  // namespace
}  // namespace foothill::test
