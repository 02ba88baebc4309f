// HCCL's data types, and the arithmetic of its reductions.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "hccl/hccl_types.h"

namespace foothill::hccl {

struct ElementType {
  HcclDataType id;
  std::string_view name;
  size_t size;
  // `parts` is one array of the result's size from each rank. They are combined in that order. This
  // is null for a type that cannot be reduced.
  void (*reduce)(HcclReduceOp op, std::span<const std::byte> parts, std::span<std::byte> result);
};

// These refuse a value that is not in its enum.
const ElementType& ElementTypeOf(HcclDataType id, std::string_view argument);
std::string_view NameOf(HcclReduceOp op);

}  // namespace foothill::hccl
