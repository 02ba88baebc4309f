// The values of one call's parameters.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "aclnn/acl_meta.h"
#include "base/small_vector.h"
#include "base/tensor_view.h"
#include "plan/operator.h"

namespace foothill {

// Names the memory that a tensor of a plan lies in, whose address can be settled later.
struct Buffer {
  enum class Kind : uint8_t { kArgument, kTemporary, kConstant };

  Kind kind = Kind::kArgument;
  uint32_t index = 0;  // among the buffers of its kind

  bool operator==(const Buffer&) const = default;
};

struct Tensor : TensorView {
  Buffer buffer;
};

// A tensor that the caller gave, or a member of a list that the caller gave.
struct Argument : Tensor {
  Argument(const TensorView& view, Buffer in, const Parameter& of)
      : Tensor{view, in}, parameter(&of) {}

  // The name is as messages give it, such as "self" or "tensors[2]".
  std::string Name() const {
    const std::string name(parameter->name);
    return member == kNoIndex ? name : name + '[' + std::to_string(member) + ']';
  }

  const Parameter* parameter;
  int member = kNoIndex;
  bool is_unshaped = false;           // an output that the caller will allocate once it is inferred
  const aclTensor* handle = nullptr;  // if it came from C, and is no member of a list
  bool has_channels_last = false;     // as its format says, such as ACL_FORMAT_NHWC
};

class Arguments {
 public:
  struct TensorRange {
    size_t first = 0;
    size_t count = 0;
  };
  // An optional parameter that was left out has the first alternative. A dtype is an integer.
  using Value = std::variant<std::monostate, TensorRange, Scalar, bool, int64_t, double,
                             std::string, std::vector<Scalar>, std::vector<int64_t>,
                             std::vector<float>, std::vector<bool>>;

  template <class... Given>
  explicit Arguments(const Operator& called, const Given&... given) : op(&called) {
    (Add(given), ...);
  }

  // Each of these gives the next parameter its value.
  void Add(Value value) { values.emplace_back(std::move(value)); }
  void Add(const TensorView& view) {
    StartTensors();
    AddTensor(view);
  }
  void AddList(std::span<const TensorView> views) {
    StartTensors();
    for (int member = 0; const TensorView& view : views) AddTensor(view).member = member++;
  }
  void AddUnshaped() {
    StartTensors();
    AddTensor({}).is_unshaped = true;
  }
  void AddAbsent() {
    const std::optional<double> usual = op->parameters[values.size()].default_value;
    Add(usual ? Value(Scalar::Of(*usual)) : Value());
  }

  // These take a parameter's position. The generated structs give the same values by name.
  std::span<const Argument> List(size_t i) const {
    const auto* range = std::get_if<TensorRange>(&values[i]);
    if (range == nullptr) return {};
    return {tensors.data() + range->first, range->count};
  }
  const Argument* OptionalTensor(size_t i) const { return List(i).data(); }
  const Argument& Tensor(size_t i) const { return tensors[Get<TensorRange>(i).first]; }
  template <class T>
  const T* Optional(size_t i) const {
    return std::get_if<T>(&values[i]);
  }
  template <class T>
  const T& Get(size_t i) const {
    return std::get<T>(values[i]);
  }

  const Operator* op;
  SmallVector<Value, 4> values;      // one for each parameter
  SmallVector<Argument, 3> tensors;  // in the parameters' order, with the members of lists

 private:
  void StartTensors() { values.emplace_back(TensorRange{tensors.size()}); }

  Argument& AddTensor(const TensorView& view) {
    const Buffer buffer{Buffer::Kind::kArgument, static_cast<uint32_t>(tensors.size())};
    ++std::get<TensorRange>(values.back()).count;
    return tensors.emplace_back(view, buffer, op->parameters[values.size() - 1]);
  }
};

}  // namespace foothill
