// The cuda engine beside a device-to-device copy, through the C interface, on 256 MiB.
// With --untimed it only runs each case once on 256 KiB, and checks what HANS restores.
#include <aclnnop/aclnn_gelu.h>
#include <aclnnop/aclnn_hans_decode.h>
#include <aclnnop/aclnn_hans_encode.h>
#include <aclnnop/aclnn_relu.h>
#include <aclnnop/aclnn_sigmoid.h>
#include <aclnnop/aclnn_silu.h>

#include <algorithm>
#include <bit>
#include <random>
#include <string_view>

#include "support.h"

namespace {

using example::Check;
using Plan = std::function<int(uint64_t*, aclOpExecutor**)>;
using SecondPhase = aclnnStatus (*)(void*, uint64_t, aclOpExecutor*, aclrtStream);

bool is_timed = true;

size_t TensorBytes() { return is_timed ? size_t{256} << 20 : size_t{256} << 10; }

// In GB/s of one tensor: the median of 7 batches of 10, after one more.
double Speed(aclrtStream stream, const std::function<void()>& queue) {
  const int calls = is_timed ? 10 : 1;
  aclrtEvent start = nullptr;
  aclrtEvent end = nullptr;
  Check(aclrtCreateEvent(&start));
  Check(aclrtCreateEvent(&end));
  std::vector<float> times(is_timed ? 8 : 2);
  for (float& milliseconds : times) {
    Check(aclrtRecordEvent(start, stream));
    for (int i = 0; i < calls; ++i) queue();
    Check(aclrtRecordEvent(end, stream));
    Check(aclrtSynchronizeStream(stream));
    Check(aclrtEventElapsedTime(&milliseconds, start, end));
  }
  Check(aclrtDestroyEvent(start));
  Check(aclrtDestroyEvent(end));
  std::sort(times.begin() + 1, times.end());
  return static_cast<double>(TensorBytes()) * calls / times[times.size() / 2] / 1e6;
}

double Speed(aclrtStream stream, const Plan& plan, SecondPhase launch) {
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  Check(plan(&bytes, &executor));
  Check(aclSetAclOpExecutorRepeatable(executor));
  const example::DeviceMemory workspace = example::Allocate(bytes);
  const double speed =
      Speed(stream, [&] { Check(launch(workspace.get(), bytes, executor, stream)); });
  Check(aclDestroyAclOpExecutor(executor));
  return speed;
}

void Print(const char* work, const char* dtype, double speed, double of_copy) {
  if (!is_timed) return;
  std::printf("%-28s %-5s %8.0f GB/s %6.2f of the copy\n", work, dtype, speed, speed / of_copy);
}

// Drawn from N(0, deviation). For bf16, the low bits are cut off.
std::vector<uint16_t> Values(aclDataType dtype, float deviation) {
  constexpr size_t kPeriod = 1 << 22;
  std::vector<uint16_t> halves(TensorBytes() / 2);
  std::mt19937 random(1);
  std::normal_distribution<float> normal(0, deviation);
  for (size_t i = 0; i < halves.size(); ++i) {
    if (i >= kPeriod) {
      halves[i] = halves[i - kPeriod];
    } else if (dtype == ACL_FLOAT16) {
      halves[i] = aclFloatToFloat16(normal(random));
    } else {
      const bool is_low = dtype == ACL_FLOAT && i % 2 == 0;
      halves[i] =
          static_cast<uint16_t>(std::bit_cast<uint32_t>(normal(random)) >> (is_low ? 0 : 16));
    }
  }
  return halves;
}

void MeasureActivations(aclrtStream stream, aclDataType dtype, const char* name, double copy) {
  const auto count = static_cast<int64_t>(TensorBytes() / aclDataTypeSize(dtype));
  const example::Tensor x({count}, dtype, Values(dtype, 1));
  const example::Tensor y({count}, dtype);
  const auto measure = [&](const char* work, auto plan, SecondPhase launch) {
    const Plan planned = [&](uint64_t* bytes, aclOpExecutor** executor) {
      return plan(x.get(), y.get(), bytes, executor);
    };
    Print(work, name, Speed(stream, planned, launch), copy);
  };
  measure("relu", aclnnReluGetWorkspaceSize, aclnnRelu);
  measure("sigmoid", aclnnSigmoidGetWorkspaceSize, aclnnSigmoid);
  measure("silu", aclnnSiluGetWorkspaceSize, aclnnSilu);
  measure("gelu", aclnnGeluGetWorkspaceSize, aclnnGelu);
}

bool MeasureHans(aclrtStream stream, aclDataType dtype, const char* name, double copy) {
  const auto size = static_cast<int64_t>(aclDataTypeSize(dtype));
  const int64_t count = static_cast<int64_t>(TensorBytes()) / size;
  const std::vector<uint16_t> weights = Values(dtype, 0.02F);
  const example::Tensor input({count}, dtype, weights);
  const example::Tensor pdf({256}, ACL_INT32);
  const example::Tensor mantissa({count - count / size}, dtype);
  const example::Tensor fixed({(count + count / 64 + 8448 * 56 + 512) / size}, dtype);
  const example::Tensor var({0}, dtype);
  const example::Tensor restored({count}, dtype);
  const Plan encode = [&](uint64_t* bytes, aclOpExecutor** executor) {
    return aclnnHansEncodeGetWorkspaceSize(input.get(), pdf.get(), true, false, mantissa.get(),
                                           fixed.get(), var.get(), bytes, executor);
  };
  const Plan decode = [&](uint64_t* bytes, aclOpExecutor** executor) {
    return aclnnHansDecodeGetWorkspaceSize(mantissa.get(), fixed.get(), var.get(), pdf.get(), false,
                                           restored.get(), bytes, executor);
  };
  Print("HANS encode, with statistic", name, Speed(stream, encode, aclnnHansEncode), copy);
  Print("HANS decode", name, Speed(stream, decode, aclnnHansDecode), copy);
  return restored.Download<uint16_t>() == weights;
}

bool MeasureAll() {
  const example::Device device;
  const example::DeviceMemory from = example::Allocate(TensorBytes());
  const example::DeviceMemory to = example::Allocate(TensorBytes());
  Check(aclrtMemset(from.get(), TensorBytes(), 1, TensorBytes()));
  const double copy = Speed(device.stream(), [&] {
    Check(aclrtMemcpyAsync(to.get(), TensorBytes(), from.get(), TensorBytes(),
                           ACL_MEMCPY_DEVICE_TO_DEVICE, device.stream()));
  });
  Print("device-to-device copy", "", copy, copy);
  bool restores = true;
  for (const auto& [dtype, name] :
       {std::pair{ACL_BF16, "bf16"}, {ACL_FLOAT16, "fp16"}, {ACL_FLOAT, "fp32"}}) {
    MeasureActivations(device.stream(), dtype, name, copy);
    restores = MeasureHans(device.stream(), dtype, name, copy) && restores;
  }
  return restores;
}

}  // namespace

int main(int argc, char** argv) {
  is_timed = argc < 2 || std::string_view(argv[1]) != "--untimed";
  return example::Main(MeasureAll);
}
