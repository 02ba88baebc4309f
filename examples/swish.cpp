// Swish with beta = 1.1, on the device that ASCEND_DEVICE_ID names (0 if it is unset).
#include <aclnnop/aclnn_swish.h>

#include <cmath>
#include <cstdlib>

#include "support.h"

namespace {

int32_t DeviceId() {
  const char* text = std::getenv("ASCEND_DEVICE_ID");
  if (text == nullptr || *text == '\0') return 0;
  char* end = nullptr;
  const int64_t id = std::strtoll(text, &end, 10);
  if (*end != '\0' || id < 0 || id > INT32_MAX)
    throw std::runtime_error("ASCEND_DEVICE_ID must be a device's number");
  return static_cast<int32_t>(id);
}

bool RunSwish() {
  const example::Device device(DeviceId());
  const std::vector<float> x = {-3, -2, -1, 0, 1, 2, 3, 4};
  const example::Tensor self({4, 2}, ACL_FLOAT, x);
  const example::Tensor out({4, 2}, ACL_FLOAT);
  const example::Scalar beta = example::MakeScalar(1.1F);

  // The first phase checks the operands and says how much workspace the second needs.
  uint64_t workspace_bytes = 0;
  aclOpExecutor* executor = nullptr;
  example::Check(
      aclnnSwishGetWorkspaceSize(self.get(), beta.get(), out.get(), &workspace_bytes, &executor));
  const example::DeviceMemory workspace = example::Allocate(workspace_bytes);
  example::Check(aclnnSwish(workspace.get(), workspace_bytes, executor, device.stream()));
  example::Check(aclrtSynchronizeStream(device.stream()));

  const std::vector<float> y = out.Download<float>();
  bool passed = true;
  for (size_t i = 0; i < x.size(); ++i) {
    std::printf("swish(%2g) = %9.6f\n", x[i], y[i]);
    passed = passed && std::abs(y[i] - x[i] / (1 + std::exp(-1.1 * x[i]))) < 1e-6;
  }
  return passed;
}

}  // namespace

int main() { return example::Main(RunSwish); }
