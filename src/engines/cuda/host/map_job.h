// What the one elementwise kernel is given, and how a thread finds its elements.
#pragma once

#include <cstdint>

#include "acl/acl_base.h"
#include "simd/constants.h"

namespace foothill::gpu {

inline constexpr int kMapThreads = 256;
inline constexpr int kPacketBytes = 16;
inline constexpr int kMostOperands = 4;  // the output, and then the inputs
inline constexpr int kMostLoops = 8;
inline constexpr const char* kCastKernel = "Cast";

// Nested loops, innermost first. A row is one pass of the innermost, and is cut into items, each of
// which one thread takes.
struct MapLayout {
  struct Loop {
    uint64_t length = 1;
    int64_t step[kMostOperands]{};  // in bytes
  };

  uint8_t* base[kMostOperands]{};
  int element_bytes[kMostOperands]{};
  int depth = 1;
  // If more than 1, a whole item is one aligned access of each operand, or one repeated element.
  int item_elements = 1;
  uint64_t row_items = 0;
  uint64_t items = 0;
  // So many of the first items are just that packet of every operand, and need no LocateItem.
  uint64_t dense_items = 0;
  uint64_t first_item = 0;  // of this launch
  Loop loops[kMostLoops]{};
};

template <int kOperands>
struct MapItem {
  int64_t offset[kOperands]{};  // from each operand's base
  int elements = 0;
};

template <int kOperands>
constexpr MapItem<kOperands> LocateItem(const MapLayout& layout, uint64_t item) {
  MapItem<kOperands> found;
  uint64_t rest = layout.depth == 1 ? 0 : item / layout.row_items;
  const auto width = static_cast<uint64_t>(layout.item_elements);
  const uint64_t first = (item - rest * layout.row_items) * width;
  const uint64_t left = layout.loops[0].length - first;
  found.elements = static_cast<int>(left < width ? left : width);
  for (int i = 0; i < kOperands; ++i)
    found.offset[i] = static_cast<int64_t>(first) * layout.loops[0].step[i];
  for (int level = 1; rest != 0; ++level) {
    const MapLayout::Loop& loop = layout.loops[level];
    const uint64_t outer = level + 1 == layout.depth ? 0 : rest / loop.length;
    const auto index = static_cast<int64_t>(rest - outer * loop.length);
    for (int i = 0; i < kOperands; ++i) found.offset[i] += index * loop.step[i];
    rest = outer;
  }
  return found;
}

struct MapJob {
  MapLayout layout;
  aclDataType dtype = ACL_FLOAT;      // of the inputs
  aclDataType out_dtype = ACL_FLOAT;  // another only for a cast
  Constants constants;
};

}  // namespace foothill::gpu
