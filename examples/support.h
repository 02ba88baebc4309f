// The ACL calls that every example needs, wrapped so that nothing leaks. C++17; copy it freely.
#pragma once

#include <acl/acl.h>
#include <aclnn/aclnn_base.h>

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

namespace example {

inline void Check(int status) {
  if (status == ACL_SUCCESS) return;
  const char* message = aclGetRecentErrMsg();
  throw std::runtime_error("error " + std::to_string(status) + ": " +
                           (message != nullptr ? message : "unknown"));
}

// ACL, one device and one stream.
class Device {
 public:
  explicit Device(int32_t id = 0) : id_(id) {
    Check(aclInit(nullptr));
    Check(aclrtSetDevice(id));
    Check(aclrtCreateStream(&stream_));
  }
  ~Device() {
    aclrtDestroyStream(stream_);
    aclrtResetDevice(id_);
    aclFinalize();
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  aclrtStream stream() const { return stream_; }

 private:
  int32_t id_;
  aclrtStream stream_ = nullptr;
};

using DeviceMemory = std::unique_ptr<void, aclError (*)(void*)>;

inline DeviceMemory Allocate(size_t bytes) {
  void* address = nullptr;
  if (bytes > 0) Check(aclrtMalloc(&address, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  return {address, aclrtFree};
}

// A row-major tensor in device memory.
class Tensor {
 public:
  Tensor(const std::vector<int64_t>& shape, aclDataType dtype)
      : bytes_(std::accumulate(shape.begin(), shape.end(), aclDataTypeSize(dtype),
                               std::multiplies<>())),
        memory_(Allocate(bytes_)) {
    std::vector<int64_t> strides(shape.size(), 1);
    for (size_t i = shape.size(); i > 1; --i) strides[i - 2] = strides[i - 1] * shape[i - 1];
    handle_.reset(aclCreateTensor(shape.data(), shape.size(), dtype, strides.data(), 0,
                                  ACL_FORMAT_ND, shape.data(), shape.size(), memory_.get()));
  }

  template <class T>
  Tensor(const std::vector<int64_t>& shape, aclDataType dtype, const std::vector<T>& values)
      : Tensor(shape, dtype) {
    Check(aclrtMemcpy(memory_.get(), bytes_, values.data(), values.size() * sizeof(T),
                      ACL_MEMCPY_HOST_TO_DEVICE));
  }

  aclTensor* get() const { return handle_.get(); }

  template <class T>
  std::vector<T> Download() const {
    return Download<T>(bytes_ / sizeof(T));
  }

  template <class T>
  std::vector<T> Download(size_t count) const {
    std::vector<T> values(count);
    Check(aclrtMemcpy(values.data(), count * sizeof(T), memory_.get(), count * sizeof(T),
                      ACL_MEMCPY_DEVICE_TO_HOST));
    return values;
  }

 private:
  size_t bytes_;
  DeviceMemory memory_;
  std::unique_ptr<aclTensor, aclnnStatus (*)(const aclTensor*)> handle_{nullptr, aclDestroyTensor};
};

using Scalar = std::unique_ptr<aclScalar, aclnnStatus (*)(const aclScalar*)>;

inline Scalar MakeScalar(float value) {
  return {aclCreateScalar(&value, ACL_FLOAT), aclDestroyScalar};
}

// Both phases of an operator, and the wait for its result. `plan` calls the first phase.
template <class Plan, class Launch>
void Run(const Device& device, Plan plan, Launch launch) {
  uint64_t workspace_bytes = 0;
  aclOpExecutor* executor = nullptr;
  Check(plan(&workspace_bytes, &executor));
  const DeviceMemory workspace = Allocate(workspace_bytes);
  Check(launch(workspace.get(), workspace_bytes, executor, device.stream()));
  Check(aclrtSynchronizeStream(device.stream()));
}

// Turns an example's verdict, or its exception, into an exit status.
inline int Main(bool (*body)()) {
  try {
    const bool passed = body();
    std::puts(passed ? "PASS" : "FAIL");
    return passed ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

}  // namespace example
