// The checks that every operator's arguments go through, and those that an `Infer` can ask for.
#pragma once

#include <string>
#include <vector>

#include "plan/arguments.h"

namespace foothill {

// What an operator's `Infer` tells about its outputs. Each must be told once. An output that the
// caller gave is compared with what is told, and an unshaped one becomes it.
class Outputs {
 public:
  struct Expected {
    // It gives the shape, and the order of the dimensions in memory for an unshaped output.
    const TensorView& like;
    aclDataType dtype;
    // These end the messages, as in "out has shape (3); it must be (2), half of x".
    std::string_view shape_reason;
    std::string_view dtype_reason = "as the inputs give";
    bool may_be_converted = false;  // to any dtype of the same category or a higher one
    bool ignores_ones = false;      // The caller may add or leave out dimensions of length 1.
  };

  explicit Outputs(Arguments& arguments) : arguments_(arguments) {}

  void Expect(const Argument& out, const Expected& expected);

  // The output has this shape, but for dimensions of length 1, and any dtype that its row allows.
  // A null one is skipped.
  void Shaped(const Argument* out, std::span<const int64_t> shape, aclDataType usual_dtype);

  // The output has the input's shape and dtype.
  void Like(const Argument& out, const Argument& input);

  // The output's shape is the caller's choice, so the caller must give it.
  void Accept(const Argument& out);

  size_t told() const { return told_; }

 private:
  bool TryToShape(const Argument& out, const TensorView& like, aclDataType dtype);

  Arguments& arguments_;
  size_t told_ = 0;
};

// This is the `infer` of an operator whose outputs may have any shape.
void AcceptOutputs(const Arguments& arguments, Outputs& outputs);

// Checks the product and the dtypes, and runs the operator's `infer`.
void Validate(Arguments& arguments);

// Returns those of `dtypes` that the current product has.
std::vector<aclDataType> SupportedDtypes(std::span<const aclDataType> dtypes);

// Returns the dtypes that the operator's leader may have on the current product.
std::vector<aclDataType> SupportedDtypes(const Operator& op);

// Returns a list such as "fp32, fp16".
std::string DtypeList(std::span<const aclDataType> dtypes);

void RequireShape(const Argument& tensor, std::span<const int64_t> shape, std::string_view reason);
void RequireShapeOf(const Argument& tensor, const Argument& like);
void RequireRank(const Argument& tensor, size_t least, size_t most = kMaxRank);
void RequireBroadcastsTo(const Argument& tensor, std::span<const int64_t> shape);
void RequireWithin(std::string_view name, int64_t value, int64_t least, int64_t most);

void RequireChannelsFirst(const Argument& tensor);

// An optional tensor may have any shape with that many elements.
void RequireCount(const Argument* tensor, int64_t count, std::string_view reason);

// For the factor of a sum of integers.
void RequireWhole(const Scalar& factor, std::string_view name);

// On an NPU this argument allows the inputs of a product to be rounded.
inline void RequireCubeMathType(int64_t type) { RequireWithin("cubeMathType", type, 0, 4); }

// Refuses by name the first of these optional tensors that was given.
void RefuseUnbuilt(std::initializer_list<const Argument*> tensors);

// Counts a negative `dim` from the end. A tensor with no dimensions is taken to have one.
size_t DimensionOf(const TensorView& tensor, int64_t dim, std::string_view name = "dim");

// Checks that an argument names one of kNumberDtypes.
aclDataType NumberDtype(int64_t dtype);

// Multiplies two lengths, which are not negative.
int64_t CheckedProduct(int64_t a, int64_t b);

// No output may share memory with any other tensor of the call.
void RequireOutputsApart(const Arguments& arguments);

}  // namespace foothill
