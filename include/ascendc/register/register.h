// A project's plugin for TensorFlow or ONNX is built beside its operator, so it must compile. Only
// Ascend's graph compiler would call it, and Foothill has none.
#pragma once

#include <initializer_list>
#include <map>
#include <vector>

#include "ascendc/graph/operator.h"

namespace domi {

using Status = uint32_t;
constexpr Status SUCCESS = 0;
constexpr Status FAILED = 0xFFFFFFFF;

enum FrameworkType { CAFFE, MINDSPORE, TENSORFLOW = 3, ANDROID_NN, ONNX };
enum class ImplyType : uint8_t { BUILDIN, TVM, CUSTOM, AI_CPU };

inline Status AutoMappingByOpFn(const ge::Operator& /*from*/, ge::Operator& /*to*/) {
  return FAILED;
}

struct OpRegistrationData {
  OpRegistrationData& FrameworkType(domi::FrameworkType /*framework*/) noexcept { return *this; }
  OpRegistrationData& ImplyType(domi::ImplyType /*type*/) noexcept { return *this; }
  OpRegistrationData& OriginOpType(const ge::AscendString& /*name*/) noexcept { return *this; }
  OpRegistrationData& OriginOpType(const std::vector<ge::AscendString>& /*names*/) noexcept {
    return *this;
  }
  OpRegistrationData& OriginOpType(std::initializer_list<ge::AscendString> /*names*/) noexcept {
    return *this;
  }
  OpRegistrationData& ParseParamsByOperatorFn(Status (* /*parse*/)(const ge::Operator&,
                                                                   ge::Operator&)) noexcept {
    return *this;
  }
};

}  // namespace domi

#define FOOTHILL_PLUGIN_NAMED(number) kFoothillPlugin##number
#define FOOTHILL_PLUGIN(number) FOOTHILL_PLUGIN_NAMED(number)
#define REGISTER_CUSTOM_OP(name)                                                                 \
  __attribute__((unused)) static const ::domi::OpRegistrationData FOOTHILL_PLUGIN(__COUNTER__) = \
      ::domi::OpRegistrationData()
