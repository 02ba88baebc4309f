// The layouts of DLPack 1, as far as they are used here.
#pragma once

#include <Python.h>

#include <cstdint>

namespace foothill::dlpack {

inline constexpr int32_t kCpu = 1;
inline constexpr int32_t kCuda = 2;
inline constexpr int32_t kPinnedHost = 3;
inline constexpr uint64_t kReadOnly = 1;

enum class Code : uint8_t { kInt = 0, kUint = 1, kFloat = 2, kBfloat = 4, kComplex = 5, kBool = 6 };

struct Tensor {
  void* data = nullptr;
  int32_t device_type = kCpu;
  int32_t device_id = 0;
  int32_t rank = 0;
  Code code = Code::kInt;
  uint8_t bits = 0;
  uint16_t lanes = 1;
  int64_t* shape = nullptr;
  int64_t* strides = nullptr;  // in elements; null for row-major order
  uint64_t byte_offset = 0;
};

struct Managed {
  uint32_t major = 1;
  uint32_t minor = 0;
  void* context = nullptr;
  void (*deleter)(Managed* self) = nullptr;
  uint64_t flags = 0;
  Tensor tensor;
};

// A tensor type's functions for exchange without Python calls. They return 0, or set a Python
// error.
struct Exchange {
  uint32_t major;
  uint32_t minor;
  const Exchange* older;
  void* allocate;
  void* share;
  int (*adopt)(Managed* tensor, PyObject** object);
  int (*view)(PyObject* object, Tensor* tensor);
};

}  // namespace foothill::dlpack
