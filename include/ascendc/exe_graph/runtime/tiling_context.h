// What an operator's inference and tiling functions are given. A getter gives null for an index
// past the last, and for an optional input that is absent.
#pragma once

#include "ascendc/exe_graph/runtime/runtime_attrs.h"
#include "ascendc/graph/tensor.h"
#include "ascendc/tiling/platform/platform_ascendc.h"

namespace gert {

// Tensors are row-major here, so the two shapes are one.
struct StorageShape {
  const Shape& GetOriginShape() const { return shape; }
  const Shape& GetStorageShape() const { return shape; }
  const Shape& GetShape() const { return shape; }

  Shape shape;
};

struct StorageFormat {
  ge::Format GetOriginFormat() const { return format; }
  ge::Format GetStorageFormat() const { return format; }

  ge::Format format = ge::FORMAT_ND;
};

struct Tensor : StorageShape, StorageFormat {
  const StorageShape& GetShape() const { return *this; }
  int64_t GetShapeSize() const { return shape.GetShapeSize(); }
  size_t GetSize() const {
    return static_cast<size_t>(GetShapeSize() * ge::GetSizeByDataType(dtype));
  }
  ge::DataType GetDataType() const { return dtype; }
  const StorageFormat& GetFormat() const { return *this; }

  // The data is null, unless the input has ValueDepend.
  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(values);
  }

  ge::DataType dtype = ge::DT_UNDEFINED;
  const void* values = nullptr;
};
using CompileTimeTensorDesc = Tensor;

// Where a parameter's tensors are, among all inputs or all outputs.
struct AnchorInstanceInfo {
  size_t GetInstanceStart() const { return start; }
  size_t GetInstanceNum() const { return count; }

  size_t start = 0;
  size_t count = 0;
};

template <class T>
class Range {
 public:
  T* GetMin() const { return least_; }
  T* GetMax() const { return most_; }
  void SetMin(T* least) { least_ = least; }
  void SetMax(T* most) { most_ = most; }

 private:
  T* least_ = nullptr;
  T* most_ = nullptr;
};

class TilingData {
 public:
  void* GetData() { return bytes_; }
  const void* GetData() const { return bytes_; }
  size_t GetCapacity() const { return sizeof bytes_; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }

  template <class T>
  ge::graphStatus Append(const T& value) {
    if (size_ + sizeof value > sizeof bytes_) return ge::GRAPH_FAILED;
    std::memcpy(bytes_ + size_, &value, sizeof value);
    size_ += sizeof value;
    return ge::GRAPH_SUCCESS;
  }

 private:
  alignas(16) uint8_t bytes_[32768] = {};
  size_t size_ = 0;
};

}  // namespace gert

namespace foothill::isa {

// One call of a registered operator, which the library fills in and reads back.
struct Node {
  const char* type = "";
  std::vector<gert::Tensor> inputs;
  std::vector<gert::Tensor> outputs;
  std::vector<gert::AnchorInstanceInfo> input_parameters;
  std::vector<gert::AnchorInstanceInfo> output_parameters;
  gert::RuntimeAttrs attributes;
  fe::PlatFormInfos platform;
  uint32_t blocks = 0;
  uint64_t key = 0;
  gert::TilingData tiling;
  size_t workspaces[16] = {};
  size_t workspace_count = 0;
};

class NodeContext {
 public:
  explicit NodeContext(Node& node) : node_(&node) {}

  const char* GetNodeName() const { return node_->type; }
  const char* GetNodeType() const { return node_->type; }
  size_t GetComputeNodeInputNum() const { return node_->inputs.size(); }
  size_t GetComputeNodeOutputNum() const { return node_->outputs.size(); }
  const gert::RuntimeAttrs* GetAttrs() const { return &node_->attributes; }

  const gert::AnchorInstanceInfo* GetIrInputInstanceInfo(size_t parameter) const {
    return parameter < node_->input_parameters.size() ? &node_->input_parameters[parameter]
                                                      : nullptr;
  }
  const gert::AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t parameter) const {
    return parameter < node_->output_parameters.size() ? &node_->output_parameters[parameter]
                                                       : nullptr;
  }

  // These indices count tensors: each tensor of a list, and an absent one too.
  const gert::Tensor* GetInputTensor(size_t index) const { return Present(node_->inputs, index); }
  const gert::Tensor* GetInputDesc(size_t index) const { return GetInputTensor(index); }
  const gert::Tensor* GetOutputDesc(size_t index) const { return Output(index); }

  // These indices count the definition's parameters.
  const gert::Tensor* GetDynamicInputTensor(size_t parameter, size_t index) const {
    const gert::AnchorInstanceInfo* place = GetIrInputInstanceInfo(parameter);
    return place != nullptr && index < place->count ? GetInputTensor(place->start + index)
                                                    : nullptr;
  }
  const gert::Tensor* GetDynamicInputDesc(size_t parameter, size_t index) const {
    return GetDynamicInputTensor(parameter, index);
  }
  const gert::Tensor* GetOptionalInputTensor(size_t parameter) const {
    return GetDynamicInputTensor(parameter, 0);
  }
  const gert::Tensor* GetOptionalInputDesc(size_t parameter) const {
    return GetDynamicInputTensor(parameter, 0);
  }
  const gert::Tensor* GetRequiredInputTensor(size_t parameter) const {
    return GetDynamicInputTensor(parameter, 0);
  }
  const gert::Tensor* GetRequiredInputDesc(size_t parameter) const {
    return GetDynamicInputTensor(parameter, 0);
  }

 protected:
  Node& node() const { return *node_; }
  gert::Tensor* Output(size_t index) const { return Present(node_->outputs, index); }

 private:
  static gert::Tensor* Present(std::vector<gert::Tensor>& tensors, size_t index) {
    return index < tensors.size() && tensors[index].dtype != ge::DT_UNDEFINED ? &tensors[index]
                                                                              : nullptr;
  }

  Node* node_;
};

}  // namespace foothill::isa

namespace gert {

class InferShapeContext : public foothill::isa::NodeContext {
 public:
  using NodeContext::NodeContext;

  const Shape* GetInputShape(size_t index) const { return ShapeOf(GetInputTensor(index)); }
  const Shape* GetDynamicInputShape(size_t parameter, size_t index) const {
    return ShapeOf(GetDynamicInputTensor(parameter, index));
  }
  const Shape* GetRequiredInputShape(size_t parameter) const {
    return GetDynamicInputShape(parameter, 0);
  }
  const Shape* GetOptionalInputShape(size_t parameter) const {
    return GetDynamicInputShape(parameter, 0);
  }
  Shape* GetOutputShape(size_t index) {
    return Output(index) == nullptr ? nullptr : &Output(index)->shape;
  }

 private:
  static const Shape* ShapeOf(const Tensor* tensor) {
    return tensor == nullptr ? nullptr : &tensor->shape;
  }
};

// Only a graph has shapes that are ranges, so a function that takes this is never called.
class InferShapeRangeContext : public foothill::isa::NodeContext {
 public:
  using NodeContext::NodeContext;

  const Range<Shape>* GetInputShapeRange(size_t /*index*/) const { return nullptr; }
  Range<Shape>* GetOutputShapeRange(size_t /*index*/) { return nullptr; }
};

// Only Ascend's graph compiler prepares a tiling, so a function that takes this is never called.
class TilingParseContext;

class InferDataTypeContext : public foothill::isa::NodeContext {
 public:
  using NodeContext::NodeContext;

  ge::DataType GetInputDataType(size_t index) const { return DtypeOf(GetInputTensor(index)); }
  ge::DataType GetDynamicInputDataType(size_t parameter, size_t index) const {
    return DtypeOf(GetDynamicInputTensor(parameter, index));
  }
  ge::DataType GetRequiredInputDataType(size_t parameter) const {
    return GetDynamicInputDataType(parameter, 0);
  }
  ge::DataType GetOptionalInputDataType(size_t parameter) const {
    return GetDynamicInputDataType(parameter, 0);
  }
  ge::DataType GetOutputDataType(size_t index) const { return DtypeOf(Output(index)); }

  ge::graphStatus SetOutputDataType(size_t index, ge::DataType dtype) {
    if (index >= node().outputs.size()) return ge::GRAPH_FAILED;
    node().outputs[index].dtype = dtype;
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType DtypeOf(const Tensor* tensor) {
    return tensor == nullptr ? ge::DT_UNDEFINED : tensor->dtype;
  }
};

class TilingContext : public foothill::isa::NodeContext {
 public:
  using NodeContext::NodeContext;

  const StorageShape* GetInputShape(size_t index) const { return GetInputTensor(index); }
  const StorageShape* GetDynamicInputShape(size_t parameter, size_t index) const {
    return GetDynamicInputTensor(parameter, index);
  }
  const StorageShape* GetRequiredInputShape(size_t parameter) const {
    return GetDynamicInputTensor(parameter, 0);
  }
  const StorageShape* GetOptionalInputShape(size_t parameter) const {
    return GetDynamicInputTensor(parameter, 0);
  }
  const StorageShape* GetOutputShape(size_t index) const { return Output(index); }
  fe::PlatFormInfos* GetPlatformInfo() const { return &node().platform; }

  uint32_t GetBlockDim() const { return node().blocks; }
  ge::graphStatus SetBlockDim(uint32_t blocks) {
    node().blocks = blocks;
    return ge::GRAPH_SUCCESS;
  }

  uint64_t GetTilingKey() const { return node().key; }
  ge::graphStatus SetTilingKey(uint64_t key) {
    node().key = key;
    return ge::GRAPH_SUCCESS;
  }

  // These settings tune the hardware, and change no result.
  ge::graphStatus SetScheduleMode(uint32_t /*mode*/) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetNeedAtomic(bool /*needed*/) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetLocalMemorySize(uint32_t /*bytes*/) { return ge::GRAPH_SUCCESS; }

  TilingData* GetRawTilingData() { return &node().tiling; }

  // The data starts as zeros. The result is null if T is larger than the capacity.
  template <class T>
  T* GetTilingData() {
    if (sizeof(T) > node().tiling.GetCapacity()) return nullptr;
    node().tiling.SetDataSize(sizeof(T));
    return static_cast<T*>(node().tiling.GetData());
  }

  size_t GetWorkspaceNum() const { return node().workspace_count; }
  size_t* GetWorkspaceSizes(size_t count) {
    if (count > sizeof node().workspaces / sizeof(size_t)) return nullptr;
    node().workspace_count = count;
    return node().workspaces;
  }
};

}  // namespace gert
