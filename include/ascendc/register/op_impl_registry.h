// The IMPL_OP macros, which give an operator its functions apart from its definition.
#pragma once

#include "ascendc/register/notes.h"
#include "ascendc/register/op_def.h"

namespace foothill::isa {

class OpFunctions {
 public:
  explicit OpFunctions(const char* type) noexcept : type_(type) {}

  OpFunctions& InferShape(ge::graphStatus (*function)(gert::InferShapeContext*)) noexcept {
    infer_shape_ = function;
    return *this;
  }
  OpFunctions& InferDataType(ge::graphStatus (*function)(gert::InferDataTypeContext*)) noexcept {
    infer_dtype_ = function;
    return *this;
  }
  OpFunctions& Tiling(ge::graphStatus (*function)(gert::TilingContext*),
                      size_t /*most_bytes*/ = 0) noexcept {
    tiling_ = function;
    return *this;
  }

  // Only a graph has shapes that are ranges.
  OpFunctions& InferShapeRange(
      ge::graphStatus (* /*function*/)(gert::InferShapeRangeContext*)) noexcept {
    return *this;
  }

  template <class CompileInfo>
  OpFunctions& TilingParse(ge::graphStatus (* /*function*/)(gert::TilingParseContext*)) noexcept {
    return *this;
  }

  const char* type() const { return type_; }

  void AddTo(ops::OpDef::Contents& definition) const {
    if (infer_shape_ != nullptr) definition.infer_shape = infer_shape_;
    if (infer_dtype_ != nullptr) definition.infer_dtype = infer_dtype_;
    if (tiling_ != nullptr) definition.core.tiling = tiling_;
  }

 private:
  const char* type_;
  ge::graphStatus (*infer_shape_)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*infer_dtype_)(gert::InferDataTypeContext*) = nullptr;
  ge::graphStatus (*tiling_)(gert::TilingContext*) = nullptr;
};

class NotedFunctions {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): the macro ends in a chain of calls
  NotedFunctions(const OpFunctions& functions) noexcept
      : functions_(functions), note_(Note::Kind::kFunctions, functions.type(), &functions_) {}

 private:
  OpFunctions functions_;
  Note note_;
};

}  // namespace foothill::isa

#define IMPL_OP(Operator)                                                                       \
  static const ::foothill::isa::NotedFunctions FOOTHILL_JOIN(kFoothillFunctions, __COUNTER__) = \
      ::foothill::isa::OpFunctions(#Operator)
#define IMPL_OP_INFERSHAPE(Operator) IMPL_OP(Operator)
#define IMPL_OP_OPTILING(Operator) IMPL_OP(Operator)
