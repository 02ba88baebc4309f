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

  Shape shape;
};

struct Tensor : StorageShape {
  const StorageShape& GetShape() const { return *this; }
  int64_t GetShapeSize() const { return shape.GetShapeSize(); }
  size_t GetSize() const {
    return static_cast<size_t>(GetShapeSize() * ge::GetSizeByDataType(dtype));
  }
  ge::DataType GetDataType() const { return dtype; }
  ge::Format GetOriginFormat() const { return ge::FORMAT_ND; }
  ge::Format GetStorageFormat() const { return ge::FORMAT_ND; }

  ge::DataType dtype = ge::DT_UNDEFINED;
};
using CompileTimeTensorDesc = Tensor;

class TilingData {
 public:
  void* GetData() { return bytes_; }
  const void* GetData() const { return bytes_; }
  size_t GetCapacity() const { return sizeof bytes_; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }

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

  const gert::Tensor* GetInputTensor(size_t index) const {
    const bool present =
        index < node_->inputs.size() && node_->inputs[index].dtype != ge::DT_UNDEFINED;
    return present ? &node_->inputs[index] : nullptr;
  }
  const gert::Tensor* GetOptionalInputTensor(size_t index) const { return GetInputTensor(index); }
  const gert::Tensor* GetInputDesc(size_t index) const { return GetInputTensor(index); }
  const gert::Tensor* GetOptionalInputDesc(size_t index) const { return GetInputTensor(index); }
  const gert::Tensor* GetOutputDesc(size_t index) const { return Output(index); }

 protected:
  Node& node() const { return *node_; }
  gert::Tensor* Output(size_t index) const {
    return index < node_->outputs.size() ? &node_->outputs[index] : nullptr;
  }

 private:
  Node* node_;
};

}  // namespace foothill::isa

namespace gert {

class InferShapeContext : public foothill::isa::NodeContext {
 public:
  using NodeContext::NodeContext;

  const Shape* GetInputShape(size_t index) const {
    const Tensor* tensor = GetInputTensor(index);
    return tensor == nullptr ? nullptr : &tensor->shape;
  }
  const Shape* GetRequiredInputShape(size_t index) const { return GetInputShape(index); }
  const Shape* GetOptionalInputShape(size_t index) const { return GetInputShape(index); }
  Shape* GetOutputShape(size_t index) {
    return Output(index) == nullptr ? nullptr : &Output(index)->shape;
  }
};

class InferDataTypeContext : public foothill::isa::NodeContext {
 public:
  using NodeContext::NodeContext;

  ge::DataType GetInputDataType(size_t index) const { return DtypeOf(GetInputTensor(index)); }
  ge::DataType GetRequiredInputDataType(size_t index) const { return GetInputDataType(index); }
  ge::DataType GetOptionalInputDataType(size_t index) const { return GetInputDataType(index); }
  ge::DataType GetOutputDataType(size_t index) const { return DtypeOf(Output(index)); }

  ge::graphStatus SetOutputDataType(size_t index, ge::DataType dtype) {
    if (Output(index) == nullptr) return ge::GRAPH_FAILED;
    Output(index)->dtype = dtype;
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
  const StorageShape* GetRequiredInputShape(size_t index) const { return GetInputTensor(index); }
  const StorageShape* GetOptionalInputShape(size_t index) const { return GetInputTensor(index); }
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

  TilingData* GetRawTilingData() { return &node().tiling; }

  // Zeroed at first. Null if it is larger than the capacity.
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
