// The macros that list the operands of a step.
#pragma once

#include <type_traits>

#include "opdev/common_types.h"

namespace foothill::isa::op_api {

template <class T>
constexpr Value::Kind KindOfHandle() {
  using Kind = Value::Kind;
  return std::is_convertible_v<T, const aclTensor*>       ? Kind::kTensor
         : std::is_convertible_v<T, const aclTensorList*> ? Kind::kTensorList
         : std::is_convertible_v<T, const aclScalar*>     ? Kind::kScalar
         : std::is_convertible_v<T, const aclScalarList*> ? Kind::kScalarList
         : std::is_convertible_v<T, const aclIntArray*>   ? Kind::kIntArray
         : std::is_convertible_v<T, const aclFloatArray*> ? Kind::kFloatArray
         : std::is_convertible_v<T, const aclBoolArray*>  ? Kind::kBoolArray
                                                          : Kind::kOther;
}

template <class T>
Value ValueOf(const T& given) {
  using Kind = Value::Kind;
  if constexpr (std::is_null_pointer_v<T>) {
    return {Kind::kNull, nullptr, {}, true};
  } else if constexpr (KindOfHandle<T>() != Kind::kOther) {
    constexpr Kind kKind = KindOfHandle<T>();
    if (given != nullptr) return {kKind, given};
    return {Kind::kNull, nullptr, {}, kKind == Kind::kTensor || kKind == Kind::kTensorList};
  } else if constexpr (std::is_convertible_v<T, const char*>) {
    const char* text = given;
    return text == nullptr ? Value{Kind::kNull} : Value{Kind::kPlain, nullptr, text};
  } else if constexpr (std::is_same_v<T, std::string>) {
    return ValueOf(given.c_str());
  } else if constexpr (std::is_enum_v<T>) {
    return ValueOf(static_cast<int64_t>(given));
  } else if constexpr (std::is_constructible_v<AttributeValue, T>) {
    return {Kind::kPlain, nullptr, given};
  } else {
    return {};
  }
}

template <class... Given>
std::vector<Value> ValuesOf(const Given&... given) {
  return {ValueOf(given)...};
}

}  // namespace foothill::isa::op_api

#define FOOTHILL_VALUES(role, ...)                                                            \
  (::foothill::isa::op_api::Values{::foothill::isa::op_api::Values::Role::role, #__VA_ARGS__, \
                                   ::foothill::isa::op_api::ValuesOf(__VA_ARGS__)})

// An optional input that is absent is null.
#define OP_INPUT(...) FOOTHILL_VALUES(kInputs, __VA_ARGS__)
#define OP_OUTPUT(...) FOOTHILL_VALUES(kOutputs, __VA_ARGS__)
#define OP_ATTR(...) FOOTHILL_VALUES(kAttributes, __VA_ARGS__)
