// Tiling data. The definition makes a plain struct, which can also list its fields: from that list
// `foothill op build` writes the kernel's own.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "ascendc/register/notes.h"
#include "ascendc/securec.h"

// A project's own CMake files set this macro. `foothill op build` includes the header itself.
#if defined(_GLIBCXX_USE_CXX11_ABI) && _GLIBCXX_USE_CXX11_ABI == 0
#include "ascendc/register/standard_library.h"
#endif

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
struct KernelsKnow : std::false_type {};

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

// The layout's fields are those from kFirst up to kEnd. Halving keeps the templates shallow.
template <class Data, int kFirst, int kEnd, int kCount = kEnd - kFirst>
struct FieldLister {
  static void Fill(TilingField* fields) {
    FieldLister<Data, kFirst, kFirst + kCount / 2>::Fill(fields);
    FieldLister<Data, kFirst + kCount / 2, kEnd>::Fill(fields);
  }
};

template <class Data, int kFirst, int kEnd>
struct FieldLister<Data, kFirst, kEnd, 1> {
  static void Fill(TilingField* fields) {
    fields[kFirst] = Data::FoothillField(FieldNumber<kFirst + 1>());
  }
};

template <class Data, int kFirst, int kEnd>
struct FieldLister<Data, kFirst, kEnd, 0> {
  static void Fill(TilingField* /*fields*/) {}
};

template <class Data>
const TilingLayout* LayoutOf() noexcept {
  constexpr int kCount = Data::kFoothillEnd - Data::kFoothillStart - 1;
  static TilingField fields[kCount + 1];
  static const TilingLayout layout = {Data::FoothillName(), sizeof(Data), fields, kCount};
  FieldLister<Data, 0, kCount>::Fill(fields);
  return &layout;
}

// A number goes by its standard name, since the kernel cannot see the host's own.
template <class T>
const char* NameOfNumber() {
  const char* const integers[] = {"uint8_t", "uint16_t", "uint32_t", "uint64_t"};
  return std::is_same<T, bool>::value    ? "bool"
         : std::is_same<T, char>::value  ? "char"
         : std::is_same<T, float>::value ? "float"
         : std::is_same<T, double>::value
             ? "double"
             : integers[__builtin_ctz(sizeof(T)) % 4] + std::is_signed<T>::value;
}

template <class T, class = void>
struct FieldType {
  static TilingField Describe(const char* name, const char* spelled, size_t count) {
    return {name, spelled, count, nullptr};
  }
};

template <class T>
struct FieldType<T, typename std::enable_if<std::is_arithmetic<T>::value>::type> {
  static TilingField Describe(const char* name, const char* /*spelled*/, size_t count) {
    return {name, NameOfNumber<T>(), count, nullptr};
  }
};

template <class T>
struct FieldType<T, typename std::enable_if<std::is_enum<T>::value>::type>
    : FieldType<typename std::underlying_type<T>::type> {};

template <class T>
struct FieldType<T, typename std::enable_if<std::is_base_of<TilingMethods<T>, T>::value>::type> {
  static TilingField Describe(const char* name, const char* /*spelled*/, size_t count) {
    return {name, T::FoothillName(), count, NestedLayout(KernelsKnow<T>())};
  }

  static const TilingLayout* NestedLayout(std::true_type /*is_known*/) { return nullptr; }
  static const TilingLayout* NestedLayout(std::false_type /*is_known*/) { return LayoutOf<T>(); }
};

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
#define FOOTHILL_TILING_FIELD(Type, name, count)                            \
  static ::foothill::isa::TilingField FoothillField(                        \
      ::foothill::isa::FieldNumber<__COUNTER__ - kFoothillStart>) {         \
    return ::foothill::isa::FieldType<Type>::Describe(#name, #Type, count); \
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
