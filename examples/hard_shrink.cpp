// HardShrink with lambda = 0.5 in fp32, fp16 and bf16, on 4x4 and on 1024x1024 elements.
#include <aclnn_hard_shrink.h>

#include <cmath>
#include <cstring>

#include "support.h"

namespace {

constexpr float kLambda = 0.5F;

float ToFp32(float value) { return value; }

// Dropping the low half is exact for the values used here.
uint16_t ToBf16(float value) {
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return static_cast<uint16_t>(bits >> 16);
}

template <class T>
bool Shrinks(const example::Device& device, int64_t side, const char* name, aclDataType dtype,
             T (*convert)(float)) {
  std::vector<T> input;
  std::vector<T> expected;
  for (int64_t i = 0; i < side * side; ++i) {
    const float x = static_cast<float>(i % 17 - 8) / 8;  // -1 to 1, with both thresholds
    input.push_back(convert(x));
    expected.push_back(convert(std::abs(x) > kLambda ? x : 0));
  }
  const example::Tensor self({side, side}, dtype, input);
  const example::Tensor out({side, side}, dtype);
  const example::Scalar lambda = example::MakeScalar(kLambda);
  const auto plan = [&](uint64_t* bytes, aclOpExecutor** executor) {
    return aclnnHardShrinkGetWorkspaceSize(self.get(), lambda.get(), out.get(), bytes, executor);
  };
  example::Run(device, plan, aclnnHardShrink);

  const bool right = out.Download<T>() == expected;
  std::printf("%s, %4d x %-4d  %s\n", name, static_cast<int>(side), static_cast<int>(side),
              right ? "right" : "WRONG");
  return right;
}

bool RunHardShrink() {
  const example::Device device;
  bool passed = true;
  for (const int64_t side : {4, 1024}) {
    passed &= Shrinks(device, side, "fp32", ACL_FLOAT, ToFp32);
    passed &= Shrinks(device, side, "fp16", ACL_FLOAT16, aclFloatToFloat16);
    passed &= Shrinks(device, side, "bf16", ACL_BF16, ToBf16);
  }
  return passed;
}

}  // namespace

int main() { return example::Main(RunHardShrink); }
