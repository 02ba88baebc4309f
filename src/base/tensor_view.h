#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "acl/acl_base.h"

namespace foothill {

inline constexpr size_t kMaxRank = 8;

// No view spans more bytes or holds more elements, so sums of a few offsets cannot overflow.
inline constexpr int64_t kMaxViewSize = int64_t{1} << 56;

// Byte offsets from a view's storage address.
struct ByteRange {
  int64_t begin = 0;
  int64_t end = 0;
};

// A strided window on memory that it does not own.
struct TensorView {
  uint8_t* storage = nullptr;
  int64_t offset = 0;  // in elements, like the strides
  aclDataType dtype = ACL_DT_UNDEFINED;
  int64_t element_bytes = 0;
  size_t rank = 0;
  std::array<int64_t, kMaxRank> dims{};
  std::array<int64_t, kMaxRank> strides{};

  uint8_t* data() const { return storage + offset * element_bytes; }
  std::span<const int64_t> shape() const { return {dims.data(), rank}; }

  int64_t Count() const {
    uint64_t count = 1;  // unsigned, as huge dimensions may come before a zero
    for (const int64_t dim : shape()) count *= static_cast<uint64_t>(dim);
    return static_cast<int64_t>(count);
  }
  int64_t Bytes() const { return Count() * element_bytes; }
  bool IsContiguous() const;

  // From the lowest byte of any element to one past the highest. The view must not be empty.
  ByteRange Reach() const;

  // All of those bytes, in one dimension. This stands for a view of int4, whose elements have no
  // addresses.
  TensorView SpannedBytes() const;

  // The same shape and dtype, in row-major order at `address`.
  TensorView ContiguousAt(uint8_t* address) const;

  // The same shape with no gaps and no storage, and with its dimensions in the same order in
  // memory.
  TensorView DenseAs(aclDataType other_dtype) const;

  // For a shape that it broadcasts to.
  TensorView BroadcastTo(std::span<const int64_t> wider) const;
};

// The one with more elements, broadcast to the shape of both; or null if they have none.
std::optional<TensorView> Broadcast(const TensorView& a, const TensorView& b);

// Whether Count() and Reach() stay within kMaxViewSize. Until this holds, neither may be called.
bool FitsSizeLimit(const TensorView& view);

// As in "(2, 3)".
std::string ShapeText(std::span<const int64_t> shape);

}  // namespace foothill
