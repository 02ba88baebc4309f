// Compresses fp32 weights with HansEncode, and restores them with HansDecode.
#include <aclnn_hans_decode.h>
#include <aclnn_hans_encode.h>

#include <algorithm>
#include <random>

#include "support.h"

namespace {

bool RunHans() {
  constexpr int64_t kCount = 1 << 20;  // a multiple of 64, and at least 32768
  std::vector<float> weights(kCount);
  std::mt19937 random(1);
  std::normal_distribution<float> normal(0, 0.02F);
  for (float& weight : weights) weight = normal(random);

  // `fixed` and `var` need this many bytes between them; no SoC uses more than 56 cores. Coded
  // bytes go to `var` only once `fixed` is full, so it can be cheaper memory, such as the host's.
  const int64_t bound = kCount + kCount / 64 + 8448 * std::min<int64_t>(kCount / 32768, 56) + 512;
  const int64_t fixed_bytes = kCount / 2;

  // The outputs carry the input's dtype, so their shapes count 4-byte units.
  const example::Device device;
  const example::Tensor input({kCount}, ACL_FLOAT, weights);
  const example::Tensor pdf({1, 256}, ACL_INT32);
  const example::Tensor mantissa({kCount * 3 / 4}, ACL_FLOAT);
  const example::Tensor fixed({fixed_bytes / 4}, ACL_FLOAT);
  const example::Tensor var({(bound - fixed_bytes + 3) / 4}, ACL_FLOAT);
  const example::Tensor restored({kCount}, ACL_FLOAT);

  const bool statistic = true;  // count the pdf from this input
  const bool reshuff = false;   // give each core its own slot in `fixed`
  const auto encode = [&](uint64_t* bytes, aclOpExecutor** executor) {
    return aclnnHansEncodeGetWorkspaceSize(input.get(), pdf.get(), statistic, reshuff,
                                           mantissa.get(), fixed.get(), var.get(), bytes, executor);
  };
  const auto decode = [&](uint64_t* bytes, aclOpExecutor** executor) {
    return aclnnHansDecodeGetWorkspaceSize(mantissa.get(), fixed.get(), var.get(), pdf.get(),
                                           reshuff, restored.get(), bytes, executor);
  };
  example::Run(device, encode, aclnnHansEncode);
  example::Run(device, decode, aclnnHansDecode);

  // Slots 8 to 119 of the header hold each core's bytes in `fixed` and in `var`.
  const std::vector<int32_t> header = fixed.Download<int32_t>(128);
  const int64_t coded = std::accumulate(header.begin() + 8, header.begin() + 120, int64_t{512});
  std::printf("magic %d, %d cores; compressed to %.2f%%\n", header[0], header[1],
              100.0 * static_cast<double>(3 * kCount + coded) / (4 * kCount));
  return restored.Download<uint8_t>() == input.Download<uint8_t>();
}

}  // namespace

int main() { return example::Main(RunHans); }
