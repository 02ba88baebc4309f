#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace foothill {

// Uninitialised memory from the heap or, if large, straight from the kernel in huge pages.
class Pages {
 public:
  static constexpr size_t kAlignment = 512;

  // Throws std::bad_alloc. If `apart`, it shares no page with other memory, however small it is.
  Pages(size_t size, bool apart);

  // From CUDA instead: a device's memory, or the host's, pinned. Its addresses cannot be retired.
  struct FromCuda {
    int place;
  };
  Pages(size_t size, FromCuda from);

  ~Pages();
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  uint8_t* data() const { return data_; }
  bool IsCudas() const { return cuda_.has_value(); }

  // Gives the memory back as far as that is possible while keeping its addresses from reuse.
  void Retire() const;

 private:
  uint8_t* data_ = nullptr;
  void* mapping_ = nullptr;
  size_t mapping_size_ = 0;
  std::optional<FromCuda> cuda_;
};

}  // namespace foothill
