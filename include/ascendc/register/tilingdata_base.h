// Tiling data. The definition makes a plain struct, which can also list its fields: from that list
// `foothill op build` writes the kernel's own.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "ascendc/register/notes.h"
#include "ascendc/securec.h"

namespace foothill::isa {

struct TilingLayout;

struct TilingField {
  const char* name;
  const char* type;
  size_t count;  // 0 unless it is an array
  const TilingLayout* nested;
};

struct TilingLayout {
  const char* name;
  size_t bytes;
  const TilingField* fields;
  size_t field_count;
};

// This is true for the library's structs, which kernel_tiling.h has.
template <class Data>
inline constexpr bool kKernelsKnow = false;

template <int kNumber>
struct FieldNumber {};

template <class Data>
struct TilingMethods {
  size_t GetDataSize() const { return sizeof(Data); }

  // Writes nothing if there is no room.
  void SaveToBuffer(void* buffer, size_t capacity) const {
    memcpy_s(buffer, capacity, static_cast<const Data*>(this), sizeof(Data));
  }
};

template <class Data, int... kNumber>
const TilingLayout* LayoutOf(std::integer_sequence<int, kNumber...> /*fields*/) noexcept {
  static const TilingField fields[] = {Data::FoothillField(FieldNumber<kNumber + 1>())..., {}};
  static const TilingLayout layout = {Data::FoothillName(), sizeof(Data), fields,
                                      sizeof...(kNumber)};
  return &layout;
}

template <class Data>
const TilingLayout* LayoutOf() noexcept {
  return LayoutOf<Data>(
      std::make_integer_sequence<int, Data::kFoothillEnd - Data::kFoothillStart - 1>());
}

// A number goes by its standard name, since the kernel cannot see the host's own.
template <class T>
TilingField FieldOf(const char* name, const char* spelled, size_t count) {
  if constexpr (std::is_enum_v<T>) {
    return FieldOf<std::underlying_type_t<T>>(name, spelled, count);
  } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, char>) {
    return {name, std::is_same_v<T, bool> ? "bool" : "char", count, nullptr};
  } else if constexpr (std::is_floating_point_v<T>) {
    return {name, sizeof(T) == sizeof(float) ? "float" : "double", count, nullptr};
  } else if constexpr (std::is_integral_v<T>) {
    const char* const names[] = {"uint8_t", "uint16_t", "uint32_t", "uint64_t"};
    return {name, names[__builtin_ctz(sizeof(T))] + std::is_signed_v<T>, count, nullptr};
  } else if constexpr (kKernelsKnow<T>) {
    return {name, T::FoothillName(), count, nullptr};
  } else if constexpr (std::is_base_of_v<TilingMethods<T>, T>) {
    return {name, T::FoothillName(), count, LayoutOf<T>()};
  } else {
    return {name, spelled, count, nullptr};
  }
}

}  // namespace foothill::isa

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define BEGIN_TILING_DATA_DEF(Name)                     \
  struct Name : ::foothill::isa::TilingMethods<Name> {  \
    static const char* FoothillName() { return #Name; } \
    static constexpr int kFoothillStart = __COUNTER__;
#define END_TILING_DATA_DEF                        \
  static constexpr int kFoothillEnd = __COUNTER__; \
  }                                                \
  ;

// Fields are numbered from the struct's start, so that every source file gives a field the same
// number.
#define FOOTHILL_TILING_FIELD(Type, name, count)                    \
  static ::foothill::isa::TilingField FoothillField(                \
      ::foothill::isa::FieldNumber<__COUNTER__ - kFoothillStart>) { \
    return ::foothill::isa::FieldOf<Type>(#name, #Type, count);     \
  }

#define FOOTHILL_TILING_MEMBER(Type, name)                        \
  void set_##name(Type foothill_value) { name = foothill_value; } \
  Type get_##name() const { return name; }                        \
  Type name{};

#define TILING_DATA_FIELD_DEF(Type, name) \
  FOOTHILL_TILING_FIELD(Type, name, 0)    \
  FOOTHILL_TILING_MEMBER(Type, name)

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)  \
  FOOTHILL_TILING_FIELD(Type, name, count)            \
  void set_##name(const Type* foothill_values) {      \
    std::memmove(name, foothill_values, sizeof name); \
  }                                                   \
  Type* get_##name() { return name; }                 \
  Type name[count]{};

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
  FOOTHILL_TILING_FIELD(Type, name, 0)           \
  Type name{};

// The operator may be named as OPERATOR_KEY, for the struct of one tiling key.
#define REGISTER_TILING_DATA_CLASS(Operator, Name)                                \
  static const ::foothill::isa::Note FOOTHILL_JOIN(kFoothillTiling, __COUNTER__)( \
      ::foothill::isa::Note::Kind::kTilingData, #Operator, ::foothill::isa::LayoutOf<Name>());
// NOLINTEND(bugprone-macro-parentheses)
