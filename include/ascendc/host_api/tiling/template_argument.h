// Tiling keys that stand for a kernel's template arguments. ASCENDC_TPL_ARGS_DECL lists each
// argument's values, and ASCENDC_TPL_SEL the combinations that are compiled. A key holds, for each
// argument from the lowest bits up, its value, or for a UINT its value's place in the list.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

// Ascend's projects build their host code as C++11, where a constexpr function has no loops.
#if __cplusplus >= 201402L
#define FOOTHILL_CONSTEXPR constexpr
#else
#define FOOTHILL_CONSTEXPR
#endif

// The numbers are those of ge::DataType.
enum : uint32_t {
  C_DT_FLOAT = 0,
  C_DT_FLOAT16 = 1,
  C_DT_INT8 = 2,
  C_DT_INT32 = 3,
  C_DT_UINT8 = 4,
  C_DT_INT16 = 6,
  C_DT_UINT16 = 7,
  C_DT_UINT32 = 8,
  C_DT_INT64 = 9,
  C_DT_UINT64 = 10,
  C_DT_BOOL = 12,
  C_DT_BF16 = 27,
};

enum : uint32_t {
  ASCENDC_TPL_1_BW = 1,
  ASCENDC_TPL_2_BW = 2,
  ASCENDC_TPL_4_BW = 4,
  ASCENDC_TPL_8_BW = 8
};

// RANGE and MIX start with a number of ranges and their inclusive ends; MIX then lists more values.
enum : uint32_t { ASCENDC_TPL_UI_RANGE, ASCENDC_TPL_UI_LIST, ASCENDC_TPL_UI_MIX };

constexpr uint64_t INVALID_TILING_KEY = ~uint64_t{0};

namespace foothill::tpl {

struct Argument {
  static constexpr size_t kMostRanges = 64;

  struct Range {
    uint64_t first;
    uint64_t last;
  };

  FOOTHILL_CONSTEXPR Argument() = default;
  FOOTHILL_CONSTEXPR Argument(const char* argument_name, uint32_t width, bool keyed_by_place,
                              uint32_t form, std::initializer_list<uint64_t> numbers)
      : name(argument_name), bits(width), by_place(keyed_by_place) {
    const uint64_t* next = numbers.begin();
    for (uint64_t left = form == ASCENDC_TPL_UI_LIST ? 0 : *next++; left > 0; --left, next += 2) {
      ranges[range_count++] = {next[0], next[1]};
    }
    for (; next != numbers.end(); ++next) ranges[range_count++] = {*next, *next};
  }

  FOOTHILL_CONSTEXPR bool IsNamed(const char* other) const {
    return name != nullptr && __builtin_strcmp(name, other) == 0;
  }

  FOOTHILL_CONSTEXPR uint64_t Count() const {
    uint64_t count = 0;
    for (size_t i = 0; i < range_count; ++i) count += ranges[i].last - ranges[i].first + 1;
    return count;
  }

  FOOTHILL_CONSTEXPR uint64_t At(uint64_t place) const {
    const Range* range = ranges;
    for (; place > range->last - range->first; ++range) place -= range->last - range->first + 1;
    return range->first + place;
  }

  // Returns Count() if the value is not among the declared values.
  FOOTHILL_CONSTEXPR uint64_t PlaceOf(uint64_t value) const {
    uint64_t place = 0;
    for (size_t i = 0; i < range_count; ++i) {
      if (value >= ranges[i].first && value <= ranges[i].last)
        return place + value - ranges[i].first;
      place += ranges[i].last - ranges[i].first + 1;
    }
    return place;
  }

  const char* name = nullptr;  // null for an entry that is no argument
  uint32_t bits = 0;
  bool by_place = false;
  Range ranges[kMostRanges] = {};
  size_t range_count = 0;
};

struct Arguments {
  static constexpr size_t kMost = 32;

  FOOTHILL_CONSTEXPR Arguments(std::initializer_list<Argument> given) {
    for (const Argument& argument : given) {
      if (argument.name != nullptr) each[count++] = argument;
    }
  }

  // Returns INVALID_TILING_KEY unless there is one declared value for each argument.
  FOOTHILL_CONSTEXPR uint64_t Key(const uint64_t* values, size_t value_count) const {
    if (value_count != count) return INVALID_TILING_KEY;
    uint64_t key = 0;
    uint32_t shift = 0;
    for (size_t i = 0; i < value_count; shift += each[i++].bits) {
      const uint64_t place = each[i].PlaceOf(values[i]);
      const uint64_t code = each[i].by_place ? place : values[i];
      if (place == each[i].Count() || shift + each[i].bits > 63 || code >> each[i].bits != 0)
        return INVALID_TILING_KEY;
      key |= code << shift;
    }
    return key;
  }

  template <class... Values>
  FOOTHILL_CONSTEXPR uint64_t KeyOf(Values... values) const {
    const uint64_t numbers[] = {static_cast<uint64_t>(values)...};
    return Key(numbers, sizeof...(values));
  }

  Argument each[kMost] = {};
  size_t count = 0;
};

}  // namespace foothill::tpl

#define FOOTHILL_TPL_LIST(name, bits, ...) \
  ::foothill::tpl::Argument(#name, bits, false, ASCENDC_TPL_UI_LIST, {__VA_ARGS__})

// A DATATYPE reaches the kernel as a type; all the others as numbers.
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) FOOTHILL_TPL_LIST(name, 8, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) FOOTHILL_TPL_LIST(name, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) FOOTHILL_TPL_LIST(name, 8, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) FOOTHILL_TPL_LIST(name, 1, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, form, ...) \
  ::foothill::tpl::Argument(#name, bits, true, form, {__VA_ARGS__})

#define ASCENDC_TPL_DATATYPE_SEL(name, ...) ASCENDC_TPL_DATATYPE_DECL(name, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_SEL(name, ...) ASCENDC_TPL_DTYPE_DECL(name, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) ASCENDC_TPL_FORMAT_DECL(name, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) ASCENDC_TPL_BOOL_DECL(name, __VA_ARGS__)
#define ASCENDC_TPL_UINT_SEL(name, form, ...) ASCENDC_TPL_UINT_DECL(name, 0, form, __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) ::foothill::tpl::Argument()

#define ASCENDC_TPL_ARGS_DECL(Operator, ...)                                                     \
  __attribute__((                                                                                \
      unused)) static FOOTHILL_CONSTEXPR const ::foothill::tpl::Arguments kFoothillTplDeclared { \
    __VA_ARGS__                                                                                  \
  }
#define ASCENDC_TPL_ARGS_SEL(...) \
  ::foothill::tpl::Arguments { __VA_ARGS__ }
#define ASCENDC_TPL_SEL(...)                                                         \
  __attribute__((unused)) static FOOTHILL_CONSTEXPR const ::foothill::tpl::Arguments \
      kFoothillTplSelected[] = {__VA_ARGS__}

#define GET_TPL_TILING_KEY(...) kFoothillTplDeclared.KeyOf(__VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
