#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

namespace foothill {

// A vector whose first kInline elements need no allocation. An operator's call has several short
// lists, and allocating them would take longer than a small kernel runs.
template <class T, size_t kInline>
class SmallVector {
 public:
  SmallVector() {}  // NOLINT(modernize-use-equals-default): a default one would let {} clear room_
  SmallVector(const SmallVector& other) { assign(other.begin(), other.end()); }
  SmallVector(SmallVector&& other) noexcept { Take(other); }
  SmallVector& operator=(SmallVector other) noexcept {
    Release();
    Take(other);
    return *this;
  }
  ~SmallVector() { Release(); }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](size_t i) { return data_[i]; }
  const T& operator[](size_t i) const { return data_[i]; }
  T& back() { return data_[size_ - 1]; }

  // The arguments must not refer to an element.
  template <class... Args>
  T& emplace_back(Args&&... args) {
    if (size_ == capacity_) Grow(2 * capacity_);
    T& added = *std::construct_at(end(), std::forward<Args>(args)...);
    ++size_;
    return added;
  }

  void assign(const T* first, const T* last) {
    std::destroy_n(data_, std::exchange(size_, 0));
    const auto count = static_cast<size_t>(last - first);
    if (count > capacity_) Grow(count);
    for (; first != last; ++first) emplace_back(*first);
  }

 private:
  T* Room() { return reinterpret_cast<T*>(room_); }

  [[gnu::noinline]] void Grow(size_t capacity) {
    T* larger = std::allocator<T>().allocate(capacity);
    std::uninitialized_move(begin(), end(), larger);
    Release();
    data_ = larger;
    capacity_ = capacity;
  }

  void Release() {
    std::destroy(begin(), end());
    if (data_ != Room()) std::allocator<T>().deallocate(data_, capacity_);
  }

  void Take(SmallVector& other) {
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, kInline);
    if (other.data_ != other.Room()) {
      data_ = std::exchange(other.data_, other.Room());
      return;
    }
    data_ = Room();
    std::uninitialized_move_n(other.data_, size_, data_);
    std::destroy_n(other.data_, size_);
  }

  T* data_ = Room();
  size_t size_ = 0;
  size_t capacity_ = kInline;
  alignas(T) std::byte room_[kInline * sizeof(T)];
};

}  // namespace foothill
