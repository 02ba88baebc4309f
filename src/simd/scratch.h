// Working memory for a kernel. Each thread keeps a few blocks, so that a call seldom allocates.
#pragma once

#include <cstddef>
#include <cstdint>

namespace foothill {

// Uninitialised bytes that start on a cache line. The thread that made them must destroy them.
class ScratchBytes {
 public:
  explicit ScratchBytes(size_t size);
  ~ScratchBytes();
  ScratchBytes(const ScratchBytes&) = delete;
  ScratchBytes& operator=(const ScratchBytes&) = delete;

  uint8_t* data() const { return data_; }

 private:
  uint8_t* data_ = nullptr;
  size_t size_;
};

template <class T>
class Scratch {
 public:
  explicit Scratch(int64_t count) : bytes_(static_cast<size_t>(count) * sizeof(T)) {}

  T* data() const { return reinterpret_cast<T*>(bytes_.data()); }
  T& operator[](int64_t i) const { return data()[i]; }

 private:
  ScratchBytes bytes_;
};

}  // namespace foothill
