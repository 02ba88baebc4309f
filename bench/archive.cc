// The archive's C++ functions under C names, for ctypes. Each returns a size, or -1 if it failed.
#include "foothill/archive.h"

#include <cstdio>

namespace {

template <class Body>
int64_t Guarded(const Body& body) {
  try {
    return static_cast<int64_t>(body());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return -1;
  }
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int64_t Pack(const void* from, size_t size, void* to, size_t capacity, const char* dtype) {
  return Guarded([&] { return foothill::archive::Compress(from, size, to, capacity, {dtype}); });
}

int64_t Unpack(const void* from, size_t size, void* to, size_t capacity) {
  return Guarded([&] { return foothill::archive::Decompress(from, size, to, capacity); });
}

int64_t OpenAndRead(const char* path, const char* tensor) {
  return Guarded([&] { return foothill::archive::Reader(path).ReadTensor(tensor).size(); });
}

}  // extern "C"
#pragma GCC visibility pop
