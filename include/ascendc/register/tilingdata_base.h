// Tiling data. The definition makes a plain struct, so a kernel can use the very same type.
#pragma once

#include <cstdint>
#include <cstring>

#include "ascendc/securec.h"

namespace foothill::isa {

template <class Data>
struct TilingMethods {
  size_t GetDataSize() const { return sizeof(Data); }

  // Writes nothing if there is no room.
  void SaveToBuffer(void* buffer, size_t capacity) const {
    memcpy_s(buffer, capacity, static_cast<const Data*>(this), sizeof(Data));
  }
};

}  // namespace foothill::isa

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define BEGIN_TILING_DATA_DEF(Name) struct Name : ::foothill::isa::TilingMethods<Name> {
#define END_TILING_DATA_DEF }

#define TILING_DATA_FIELD_DEF(Type, name)                         \
  void set_##name(Type foothill_value) { name = foothill_value; } \
  Type get_##name() const { return name; }                        \
  Type name{};

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)  \
  void set_##name(const Type* foothill_values) {      \
    std::memmove(name, foothill_values, sizeof name); \
  }                                                   \
  Type* get_##name() { return name; }                 \
  Type name[count]{};

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name{};

#define REGISTER_TILING_DATA_CLASS(Operator, Name) using FoothillTilingOf##Operator = Name;
// NOLINTEND(bugprone-macro-parentheses)
