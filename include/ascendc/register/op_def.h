// An operator's definition. The public data members are for the library to read.
#pragma once

#include <algorithm>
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
  bool operator==(const Name& other) const { return text_ == other.text_; }

 private:
  std::vector<char> text_;
};

template <class Entries>
auto Find(Entries& entries, const Name& name) -> decltype(&entries[0]) {
  for (auto& entry : entries) {
    if (entry.name == name) return &entry;
  }
  return nullptr;
}

// The entry of that name, which is added if it is new. A deque keeps earlier references valid.
template <class Entry>
Entry& Named(std::deque<Entry>& entries, const Name& name) {
  if (Entry* found = Find(entries, name)) return *found;
  entries.emplace_back();
  entries.back().name = name;
  return entries.back();
}

}  // namespace foothill::isa

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC };
enum class FollowType : uint8_t { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope : uint8_t { ALL, TILING };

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

  // Each of these dtypes goes with every combination of the other parameters' dtypes.
  OpParamDef& DataTypeList(const std::vector<ge::DataType>& given) {
    free_dtypes = given;
    return *this;
  }

  // The parameter takes the named input's dtype, and also its shape unless only the dtype is
  // followed.
  OpParamDef& Follow(const foothill::isa::Name& input, FollowType what = FollowType::ALL) {
    if (what == FollowType::ALL || what == FollowType::DTYPE) dtype_leader = input;
    if (what == FollowType::ALL || what == FollowType::SHAPE) shape_leader = input;
    return *this;
  }

  // The format is only a label: every tensor reaches a kernel contiguous and row-major.
  OpParamDef& Format(const std::vector<ge::Format>& given) {
    formats = given;
    return *this;
  }
  OpParamDef& FormatList(const std::vector<ge::Format>& given) { return Format(given); }
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& Version(uint32_t /*version*/) { return *this; }
  OpParamDef& AutoContiguous() { return *this; }
  OpParamDef& IgnoreContiguous() { return *this; }
  OpParamDef& Comment(const foothill::isa::Name& /*text*/) { return *this; }

  // The caller gives the values as an array, which the tiling function can read.
  OpParamDef& ValueDepend(Option given, DependScope /*scope*/ = DependScope::ALL) {
    is_on_host = given != IGNORE;
    needs_values = given == REQUIRED;
    return *this;
  }

  // The output holds this value when the kernel starts. The value must be 0.
  OpParamDef& InitValue(uint64_t value) {
    has_initial_value = true;
    initial_value = value;
    return *this;
  }

  // Returns the kind of the array that stands for an input with ValueDepend.
  foothill::AttributeValue::Kind ArrayKind() const {
    using Kind = foothill::AttributeValue::Kind;
    return dtypes[0] == ge::DT_FLOAT  ? Kind::kListFloat
           : dtypes[0] == ge::DT_BOOL ? Kind::kListBool
                                      : Kind::kListInt;
  }

  ge::Format FormatIn(size_t combination) const {
    return formats.empty() ? ge::FORMAT_ND : formats[combination % formats.size()];
  }

  foothill::isa::Name name;
  Option option = REQUIRED;
  std::vector<ge::DataType> dtypes;
  std::vector<ge::DataType> free_dtypes;
  std::vector<ge::Format> formats;
  foothill::isa::Name dtype_leader;
  foothill::isa::Name shape_leader;
  bool is_on_host = false;
  bool has_initial_value = false;
  bool needs_values = false;
  uint64_t initial_value = 0;
};

struct OpAttrDef {
  OpAttrDef& AttrType(Option given) {
    option = given;
    return *this;
  }

  // Each of these functions gives the type, and the default if the attribute is optional.
  OpAttrDef& Int(int64_t value = 0) { return Default(value); }
  OpAttrDef& Float(float value = 0) { return Default(value); }
  OpAttrDef& Bool(bool value = false) { return Default(value); }
  OpAttrDef& String(const foothill::isa::Name& value = {}) { return Default(value.c_str()); }
  OpAttrDef& ListInt(const std::vector<int64_t>& value = {}) { return Default(value); }
  OpAttrDef& ListFloat(const std::vector<float>& value = {}) { return Default(value); }
  OpAttrDef& ListBool(const std::vector<bool>& value = {}) { return Default(value); }
  OpAttrDef& Version(uint32_t /*version*/) { return *this; }
  OpAttrDef& Comment(const foothill::isa::Name& /*text*/) { return *this; }

  OpAttrDef& Default(const foothill::AttributeValue& value) {
    default_value = value;
    return *this;
  }

  foothill::isa::Name name;
  Option option = REQUIRED;
  foothill::AttributeValue default_value;
};

// The flags steer Ascend's graph compiler, which has no counterpart here.
class OpAICoreConfig {
 public:
  OpAICoreConfig& AsyncFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& RangeLimitValue(const foothill::isa::Name& /*value*/) { return *this; }
  OpAICoreConfig& DynamicCompileStaticFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& DynamicShapeSupportFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& NeedCheckSupportFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& ExtendCfgInfo(const foothill::isa::Name& key, const foothill::isa::Name& value) {
    if (key == "opFile.value") file = value;
    if (key == "opInterface.value") entry = value;
    return *this;
  }

  // These names are empty where they follow from the operator's name.
  foothill::isa::Name file;
  foothill::isa::Name entry;
};

struct OpAICoreDef {
  OpAICoreDef& SetTiling(ge::graphStatus (*function)(gert::TilingContext*)) {
    tiling = function;
    return *this;
  }

  // Only Ascend's graph compiler calls these functions.
  OpAICoreDef& SetTilingParse(ge::graphStatus (* /*function*/)(gert::TilingParseContext*)) {
    return *this;
  }
  template <class Function>
  OpAICoreDef& SetCheckSupport(Function* /*function*/) {
    return *this;
  }
  template <class Function>
  OpAICoreDef& SetOpSelectFormat(Function* /*function*/) {
    return *this;
  }

  // A family of products that has the operator, such as "ascend910b".
  OpAICoreDef& AddConfig(const foothill::isa::Name& family, const OpAICoreConfig& config = {}) {
    if (families.empty() || family == "ascend910b") main_config = config;
    families.push_back(family);
    return *this;
  }

  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
  std::vector<foothill::isa::Name> families;
  OpAICoreConfig main_config;
};

class OpDef {
 public:
  struct Contents {
    const OpParamDef* InputNamed(const foothill::isa::Name& name) const {
      return foothill::isa::Find(inputs, name);
    }
    const OpParamDef* OutputNamed(const foothill::isa::Name& name) const {
      return foothill::isa::Find(outputs, name);
    }

    size_t Combinations() const {
      size_t count = 1;
      for (const auto* side : {&inputs, &outputs}) {
        for (const OpParamDef& each : *side) count = std::max(count, each.dtypes.size());
      }
      return count;
    }

    // Turns DataTypeList and Follow into plain DataType lists.
    void Settle() {
      std::vector<OpParamDef*> all;
      for (auto* side : {&inputs, &outputs}) {
        for (OpParamDef& each : *side) all.push_back(&each);
      }
      for (OpParamDef* parameter : all) {
        if (parameter->free_dtypes.empty()) continue;
        const size_t before = Combinations();
        for (OpParamDef* other : all) {
          const std::vector<ge::DataType> once = other->dtypes;
          for (size_t i = 1; i < parameter->free_dtypes.size(); ++i)
            other->dtypes.insert(other->dtypes.end(), once.begin(), once.end());
        }
        parameter->dtypes.clear();
        for (const ge::DataType dtype : parameter->free_dtypes)
          parameter->dtypes.insert(parameter->dtypes.end(), before, dtype);
        parameter->free_dtypes.clear();
      }
      for (OpParamDef* parameter : all) {
        if (const OpParamDef* leader = InputNamed(parameter->dtype_leader))
          parameter->dtypes = leader->dtypes;
      }
    }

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

  OpDef& SetInferShapeRange(ge::graphStatus (* /*function*/)(gert::InferShapeRangeContext*)) {
    return *this;
  }

  const Contents& contents() const { return contents_; }

 private:
  Contents contents_;
};

}  // namespace ops
