// What the member functions of aclTensor, aclScalar and the arrays read.
#include "plan/l0op/members.h"

#include "plan/l0op/phase.h"
#include "runtime/descriptors.h"

namespace foothill::l0op {
namespace {

constexpr std::string_view kMember = "a member function";

ge::DataType DataTypeOf(aclDataType dtype) {
  for (const isa::DtypeFacts& facts : isa::kDtypeFacts) {
    if (static_cast<int>(facts.dtype) == dtype) return facts.dtype;
  }
  return ge::DT_UNDEFINED;
}

gert::Shape ShapeOf(const TensorDescriptor::Numbers& dims) {
  if (dims.size() > gert::Shape::kMaxDimNum)
    FailInvalid("a tensor has {} dimensions; at most {} are allowed", dims.size(), kMaxRank);
  gert::Shape shape;
  for (const int64_t dim : dims) shape.AppendDim(dim);
  return shape;
}

op_api::TensorFacts FactsFor(const TensorDescriptor& tensor) {
  const auto format = static_cast<ge::Format>(tensor.format);
  return {.view_shape = ShapeOf(tensor.dims),
          .storage_shape = ShapeOf(tensor.storage_dims.empty() ? tensor.dims : tensor.storage_dims),
          .strides = {tensor.strides.begin(), tensor.strides.end()},
          .offset = tensor.offset,
          .dtype = DataTypeOf(tensor.dtype),
          .view_format = format,
          .storage_format = format,
          .original_format = format};
}

template <class T, class Handle>
op_api::Elements<T> ElementsAt(const Handle* handle) noexcept {
  return Attempt(kMember, [&] {
    const std::vector<T>& values = Descriptors().Get(handle, "its array or list");
    return op_api::Elements<T>{values.data(), values.size()};
  });
}

}  // namespace

void Describe(const aclTensor* tensor, const TensorView& view) {
  const Descriptors all;
  TensorDescriptor& changed = all.Get(tensor, "the tensor");
  changed.dims.assign(view.dims.data(), view.dims.data() + view.rank);
  changed.strides.assign(view.strides.data(), view.strides.data() + view.rank);
  changed.offset = view.offset;
  changed.dtype = view.dtype;
  if (changed.facts != nullptr) *changed.facts = FactsFor(changed);
}

}  // namespace foothill::l0op

namespace foothill::isa::op_api {

TensorFacts& FactsOf(const aclTensor* tensor) noexcept {
  TensorFacts* facts = l0op::Attempt(l0op::kMember, [&] {
    const Descriptors all;
    TensorDescriptor& described = all.Get(tensor, "its tensor");
    if (described.facts == nullptr)
      described.facts = std::make_shared<TensorFacts>(l0op::FactsFor(described));
    return described.facts.get();
  });
  thread_local TensorFacts of_no_tensor;
  return facts != nullptr ? *facts : of_no_tensor;
}

ScalarFacts FactsOf(const aclScalar* scalar) noexcept {
  return l0op::Attempt(l0op::kMember, [&] {
    const foothill::Scalar& held = Descriptors().Get(scalar, "its scalar");
    return ScalarFacts{.dtype = l0op::DataTypeOf(held.dtype),
                       .value = held.IsReal() ? held.Exactly() : __builtin_nanl(""),
                       .bytes = held.bytes.data()};
  });
}

Elements<int64_t> ElementsOf(const aclIntArray* array) noexcept {
  return l0op::ElementsAt<int64_t>(array);
}

Elements<float> ElementsOf(const aclFloatArray* array) noexcept {
  return l0op::ElementsAt<float>(array);
}

Elements<const aclTensor*> ElementsOf(const aclTensorList* list) noexcept {
  return l0op::ElementsAt<const aclTensor*>(list);
}

Elements<const aclScalar*> ElementsOf(const aclScalarList* list) noexcept {
  return l0op::ElementsAt<const aclScalar*>(list);
}

std::vector<bool> ElementsOf(const aclBoolArray* array) noexcept {
  return l0op::Attempt(l0op::kMember, [&] { return Descriptors().Get(array, "its array"); });
}

}  // namespace foothill::isa::op_api
