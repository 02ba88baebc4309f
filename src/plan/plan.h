// What a call does: steps of primitives, over the call's arguments and over temporaries.
#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "plan/arguments.h"
#include "plan/primitives.h"

namespace foothill {

class Engine;

struct StepOperand {
  const Tensor* tensor;
  Access access;
};

inline StepOperand Read(const Tensor& tensor) { return {&tensor, Access::kRead}; }
inline StepOperand Write(const Tensor& tensor) { return {&tensor, Access::kWrite}; }
inline StepOperand Modify(const Tensor& tensor) { return {&tensor, Access::kModify}; }

// An empty tensor stands in a step for an optional operand that was left out.
inline constexpr Tensor kAbsent = {{.dtype = ACL_FLOAT, .element_bytes = 4, .rank = 1},
                                   {Buffer::Kind::kConstant}};

inline const Tensor& OrAbsent(const Tensor* tensor) {
  return tensor != nullptr ? *tensor : kAbsent;
}

class Plan {
 public:
  // How a step uses the view at the same position.
  struct Use {
    Buffer buffer;
    Access access = Access::kRead;
    int stand_in = kNoIndex;  // a temporary, if the step cannot take the view's strides
  };

  struct Step {
    Primitive primitive;
    size_t first = 0;  // of its views and uses
    size_t count = 0;
    int scratch = kNoIndex;  // a temporary for the kernel's own use
  };

  // What a step sees of an argument that an earlier step has overwritten through another argument.
  enum class Aliasing : uint8_t { kSeesOldValues, kSeesNewValues };

  explicit Plan(const Engine& engine, Aliasing aliasing = Aliasing::kSeesOldValues)
      : engine_(&engine), aliasing_(aliasing) {}

  // Returns a contiguous tensor in the workspace. It has room there from the first step that uses
  // it to the last, and other temporaries have that room before and after.
  Tensor Temporary(aclDataType dtype, std::span<const int64_t> shape);

  // The same, but the engine then finds the room for all of this plan's temporaries, and the caller
  // is asked for no workspace. ggml would give memory that it is still using.
  Tensor PrivateTemporary(aclDataType dtype, std::span<const int64_t> shape) {
    is_private_ = true;
    return Temporary(dtype, shape);
  }

  // Returns a tensor of one dimension that holds these bytes.
  Tensor Constant(aclDataType dtype, std::span<const uint8_t> bytes);

  template <class T>
  Tensor Constant(aclDataType dtype, const std::vector<T>& values) {
    return Constant(dtype, std::span(reinterpret_cast<const uint8_t*>(values.data()),
                                     values.size() * sizeof(T)));
  }

  // Returns a tensor with no dimensions. The value is converted to the dtype as Cast would.
  Tensor Number(aclDataType dtype, Real value);

  void Add(Primitive primitive, std::span<const StepOperand> operands, uint64_t scratch_bytes = 0);
  void Add(Primitive primitive, std::initializer_list<StepOperand> operands,
           uint64_t scratch_bytes = 0) {
    Add(std::move(primitive), std::span(operands.begin(), operands.size()), scratch_bytes);
  }

  // The inputs are broadcast to the shape of `out`.
  void Map(const MapStep& step, std::initializer_list<Tensor> inputs, const Tensor& out);

  // `from` is broadcast to the shape of `to`, and converted to its dtype.
  void Copy(const Tensor& from, const Tensor& to) {
    Map({.function = &kCopyFunction, .dtype = to.dtype}, {from}, to);
  }

  void Fill(const Tensor& tensor, Real value) { Copy(Number(tensor.dtype, value), tensor); }

  // Gives the temporaries their places. Call it after the last step is added.
  void Finish() {
    if (!temporaries_.empty()) PlaceTemporaries();
  }

  // Whether a step so far has had that temporary as an operand.
  bool HasUsed(size_t temporary) const { return temporaries_[temporary].first_step != SIZE_MAX; }

  // Moves every view of that argument to new storage.
  void Readdress(size_t argument, uint8_t* storage);

  const Engine& engine() const { return *engine_; }
  Aliasing aliasing() const { return aliasing_; }
  std::span<const Step> steps() const { return steps_; }
  std::span<const TensorView> ViewsOf(const Step& step) const {
    return {views_.data() + step.first, step.count};
  }
  std::span<const Use> UsesOf(const Step& step) const {
    return {uses_.data() + step.first, step.count};
  }
  uint64_t workspace_bytes() const { return is_private_ ? 0 : workspace_bytes_; }
  uint64_t private_bytes() const { return is_private_ ? workspace_bytes_ : 0; }
  std::span<uint8_t> RoomOf(size_t temporary, uint8_t* workspace) const {
    return {workspace + temporaries_[temporary].offset, temporaries_[temporary].bytes};
  }

 private:
  struct Room {
    uint64_t bytes = 0;
    size_t first_step = SIZE_MAX;
    size_t last_step = 0;
    uint64_t offset = 0;
    // Kernels copy tensors by whole data blocks, so only scratch may end the workspace unpadded.
    bool is_scratch = false;
  };

  void AddOperand(Step& step, const StepOperand& operand, const TensorView* broadcast_to);
  int RoomForThisStep(uint64_t bytes);
  void UseInThisStep(size_t temporary);
  void PlaceTemporaries();

  const Engine* engine_;
  Aliasing aliasing_;
  SmallVector<Step, 1> steps_;
  SmallVector<TensorView, 3> views_;
  SmallVector<Use, 3> uses_;
  std::vector<Room> temporaries_;
  std::vector<std::shared_ptr<std::vector<uint8_t>>> constants_;
  uint64_t workspace_bytes_ = 0;
  bool is_private_ = false;
};

}  // namespace foothill
