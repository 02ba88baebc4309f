// An operator's definition. The public data members are for the library to read.
#pragma once

#include <deque>
#include <vector>

#include "ascendc/exe_graph/runtime/tiling_context.h"

namespace foothill::isa {

// A copy of a name, given as characters or as a std::string.
class Name {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Name(const char* text = "") : text_(text, text + std::strlen(text) + 1) {}
  template <class String, class = decltype(std::declval<String>().c_str())>
  Name(const String& text) : Name(text.c_str()) {}
  // NOLINTEND(google-explicit-constructor)

  const char* c_str() const { return text_.data(); }

 private:
  std::vector<char> text_;
};

// The entry of that name, which is added if it is new. A deque keeps earlier references valid.
template <class Entry>
Entry& Named(std::deque<Entry>& entries, const Name& name) {
  for (Entry& entry : entries) {
    if (std::strcmp(entry.name.c_str(), name.c_str()) == 0) return entry;
  }
  entries.emplace_back().name = name;
  return entries.back();
}

}  // namespace foothill::isa

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC };

// Entry i of every parameter's DataType list makes up the operator's i-th combination.
struct OpParamDef {
  OpParamDef& ParamType(Option given) {
    option = given;
    return *this;
  }

  OpParamDef& DataType(const std::vector<ge::DataType>& given) {
    dtypes = given;
    return *this;
  }

  // Every tensor reaches a kernel contiguous and row-major.
  OpParamDef& Format(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& AutoContiguous() { return *this; }

  foothill::isa::Name name;
  Option option = REQUIRED;
  std::vector<ge::DataType> dtypes;
};

struct OpAttrDef {
  OpAttrDef& AttrType(Option given) {
    option = given;
    return *this;
  }

  // Each gives the type, and the default if the attribute is optional.
  OpAttrDef& Int(int64_t value = 0) { return Default(value); }
  OpAttrDef& Float(float value = 0) { return Default(value); }
  OpAttrDef& Bool(bool value = false) { return Default(value); }
  OpAttrDef& String(const foothill::isa::Name& value = {}) { return Default(value.c_str()); }
  OpAttrDef& ListInt(const std::vector<int64_t>& value = {}) { return Default(value); }
  OpAttrDef& ListFloat(const std::vector<float>& value = {}) { return Default(value); }

  OpAttrDef& Default(const foothill::AttributeValue& value) {
    default_value = value;
    return *this;
  }

  foothill::isa::Name name;
  Option option = REQUIRED;
  foothill::AttributeValue default_value;
};

// These steer Ascend's graph compiler, which has no counterpart here.
class OpAICoreConfig {
 public:
  OpAICoreConfig& DynamicCompileStaticFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& DynamicShapeSupportFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& NeedCheckSupportFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& ExtendCfgInfo(const foothill::isa::Name& /*key*/,
                                const foothill::isa::Name& /*value*/) {
    return *this;
  }
};

struct OpAICoreDef {
  OpAICoreDef& SetTiling(ge::graphStatus (*function)(gert::TilingContext*)) {
    tiling = function;
    return *this;
  }

  // A family of products that has the operator, such as "ascend910b".
  OpAICoreDef& AddConfig(const foothill::isa::Name& family, const OpAICoreConfig& /*config*/ = {}) {
    families.push_back(family);
    return *this;
  }

  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
  std::vector<foothill::isa::Name> families;
};

class OpDef {
 public:
  struct Contents {
    foothill::isa::Name type;
    std::deque<OpParamDef> inputs;
    std::deque<OpParamDef> outputs;
    std::deque<OpAttrDef> attributes;
    ge::graphStatus (*infer_shape)(gert::InferShapeContext*) = nullptr;
    ge::graphStatus (*infer_dtype)(gert::InferDataTypeContext*) = nullptr;
    OpAICoreDef core;
  };

  explicit OpDef(const char* type) { contents_.type = type; }

  OpParamDef& Input(const foothill::isa::Name& name) {
    return foothill::isa::Named(contents_.inputs, name);
  }
  OpParamDef& Output(const foothill::isa::Name& name) {
    return foothill::isa::Named(contents_.outputs, name);
  }
  OpAttrDef& Attr(const foothill::isa::Name& name) {
    return foothill::isa::Named(contents_.attributes, name);
  }
  OpAICoreDef& AICore() { return contents_.core; }

  OpDef& SetInferShape(ge::graphStatus (*function)(gert::InferShapeContext*)) {
    contents_.infer_shape = function;
    return *this;
  }

  OpDef& SetInferDataType(ge::graphStatus (*function)(gert::InferDataTypeContext*)) {
    contents_.infer_dtype = function;
    return *this;
  }

  const Contents& contents() const { return contents_; }

 private:
  Contents contents_;
};

}  // namespace ops
