// The l0op functions, and the executor's members, that make tensors and move their elements.
#include <algorithm>
#include <cmath>

#include "base/bytes.h"
#include "base/overlap.h"
#include "opdev/shape_utils.h"
#include "plan/l0op/draft.h"
#include "plan/validation.h"
#include "runtime/descriptors.h"

namespace foothill::l0op {
namespace {

void RequireNumbers(aclDataType dtype) {
  if (std::ranges::count(kNumberDtypes, dtype) == 0)
    FailDtype("dtype {} is not one of {}", NameOf(dtype), DtypeList(kNumberDtypes));
}

// A copy within one dtype only moves bytes, so it takes any dtype that is as wide as an integer.
void AddCopy(Tensor from, Tensor to, Plan& plan) {
  if (from.dtype == to.dtype) {
    constexpr std::array kIntegers = {ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64};
    const auto* as_wide = std::ranges::find(kIntegers, to.element_bytes, SizeOf);
    if (as_wide != kIntegers.end()) from.dtype = to.dtype = *as_wide;
  }
  if (from.buffer.kind == Buffer::Kind::kTemporary && from.Count() != 0 &&
      !plan.HasUsed(from.buffer.index))
    FailInvalid("x is from AllocTensor, and no step has written it");
  RequireNumbers(from.dtype);
  RequireNumbers(to.dtype);
  plan.Copy(from, to);
}

const aclTensor* CopyOf(const Tensor& tensor, aclDataType dtype, Draft& draft) {
  const Tensor copy = draft.plan().Temporary(dtype, tensor.shape());
  AddCopy(tensor, copy, draft.plan());
  return draft.HandleOf(copy);
}

// As in a cast, a fraction is dropped for an integer. A value out of range is refused.
void StoreConstant(long double value, aclDataType dtype, uint8_t* to) {
  if (dtype == ACL_DOUBLE) return StoreAs(static_cast<double>(value), to);
  if (IsFloating(dtype)) return StoreElement(static_cast<float>(value), to, dtype);
  if (dtype == ACL_BOOL) return StoreAs(value != 0, to);
  const uint64_t bits = std::abs(value) < 0x1p64L ? WrappedInteger(value) : 0;
  std::memcpy(to, &bits, static_cast<size_t>(SizeOf(dtype)));
  if (LoadExactly(to, dtype) != std::trunc(value))
    FailInvalid("{} cannot hold the value {}", NameOf(dtype), static_cast<double>(value));
}

Tensor ConstantWith(const std::vector<long double>& values, aclDataType dtype, Plan& plan) {
  if (!Scalar{.dtype = dtype}.IsReal()) FailDtype("a constant cannot have dtype {}", NameOf(dtype));
  const auto size = static_cast<size_t>(SizeOf(dtype));
  std::vector<uint8_t> bytes(values.size() * size);
  for (size_t i = 0; i < values.size(); ++i) StoreConstant(values[i], dtype, &bytes[i * size]);
  return plan.Constant(dtype, bytes);
}

}  // namespace
}  // namespace foothill::l0op

namespace foothill::isa {

using l0op::Draft;

aclTensor* op_api::NewTensor(aclOpExecutor* executor, const gert::Shape& shape, ge::DataType dtype,
                             ge::Format format) noexcept {
  return l0op::Make("AllocTensor", executor, [&](Draft& draft) {
    return draft.HandleOf(
        draft.plan().Temporary(static_cast<aclDataType>(dtype), op::ToShapeVector(shape)),
        static_cast<aclFormat>(format));
  });
}

aclTensor* op_api::NewConstant(aclOpExecutor* executor, const std::vector<long double>& values,
                               ge::DataType dtype) noexcept {
  return l0op::Make("ConvertToTensor", executor, [&](Draft& draft) {
    return draft.HandleOf(
        l0op::ConstantWith(values, static_cast<aclDataType>(dtype), draft.plan()));
  });
}

aclIntArray* op_api::NewIntArray(aclOpExecutor* executor, const int64_t* values,
                                 uint64_t size) noexcept {
  return l0op::Make("AllocIntArray", executor, [&](Draft& draft) {
    return draft.Own(aclCreateIntArray(values, size), aclDestroyIntArray);
  });
}

aclScalar* op_api::NewScalar(aclOpExecutor* executor, const void* value,
                             ge::DataType dtype) noexcept {
  return l0op::Make("AllocScalar", executor, [&](Draft& draft) {
    return draft.Own(aclCreateScalar(const_cast<void*>(value), static_cast<aclDataType>(dtype)),
                     aclDestroyScalar);
  });
}

aclTensorList* op_api::NewTensorList(aclOpExecutor* executor, const aclTensor* const* tensors,
                                     uint64_t size) noexcept {
  return l0op::Make("AllocTensorList", executor, [&](Draft& draft) {
    return draft.Own(aclCreateTensorList(tensors, size), DestroyListAlone);
  });
}

const aclTensor* op_api::Contiguous(const aclTensor* x, aclOpExecutor* executor) noexcept {
  return l0op::Make("l0op::Contiguous", executor, [&](Draft& draft) {
    const foothill::Tensor tensor = draft.ToRead(x, "x");
    return tensor.IsContiguous() ? x : l0op::CopyOf(tensor, tensor.dtype, draft);
  });
}

const aclTensor* op_api::Cast(const aclTensor* x, ge::DataType dtype,
                              aclOpExecutor* executor) noexcept {
  return l0op::Make("l0op::Cast", executor, [&](Draft& draft) {
    const foothill::Tensor tensor = draft.ToRead(x, "x");
    const auto wanted = static_cast<aclDataType>(dtype);
    return tensor.dtype == wanted ? x : l0op::CopyOf(tensor, wanted, draft);
  });
}

const aclTensor* op_api::Reshape(const aclTensor* x, const gert::Shape& shape,
                                 aclOpExecutor* executor) noexcept {
  return l0op::Make("l0op::Reshape", executor, [&](Draft& draft) {
    foothill::Tensor tensor = draft.ToRead(x, "x");
    if (!tensor.IsContiguous()) FailInvalid("x is not contiguous; call l0op::Contiguous first");
    std::vector<int64_t> dims = op::ToShapeVector(shape);
    if (std::ranges::count(dims, -1) == 1 && shape.GetShapeSize() < 0)
      *std::ranges::find(dims, -1) = -(tensor.Count() / shape.GetShapeSize());
    // A temporary that no step uses takes no room, so this one only lends its strides.
    const foothill::Tensor dense = draft.plan().Temporary(tensor.dtype, dims);
    if (dense.Count() != tensor.Count()) {
      FailInvalid("x has shape {}, which cannot become {}", ShapeText(tensor.shape()),
                  ShapeText(op::ToShapeVector(shape)));
    }
    std::tie(tensor.rank, tensor.dims, tensor.strides) =
        std::tie(dense.rank, dense.dims, dense.strides);
    return draft.HandleOf(tensor);
  });
}

const aclTensor* op_api::Transpose(const aclTensor* x, const aclIntArray* order,
                                   aclOpExecutor* executor) noexcept {
  return l0op::Make("l0op::Transpose", executor, [&](Draft& draft) {
    const foothill::Tensor tensor = draft.ToRead(x, "x");
    const std::vector<int64_t> axes = Descriptors().Get(order, "perm");
    const auto rank = static_cast<int64_t>(tensor.rank);
    foothill::Tensor moved = tensor;
    std::array<bool, kMaxRank> is_taken{};
    const auto take = [&](size_t i) {
      const auto axis = static_cast<size_t>(axes[i] < 0 ? axes[i] + rank : axes[i]);
      if (axis >= tensor.rank || std::exchange(is_taken[axis], true)) return false;
      moved.dims[i] = tensor.dims[axis];
      moved.strides[i] = tensor.strides[axis];
      return true;
    };
    size_t taken = 0;
    while (taken < axes.size() && take(taken)) ++taken;
    if (taken != axes.size() || taken != tensor.rank)
      FailInvalid("perm is {}; it must name each of {} dimensions once", ShapeText(axes), rank);
    return l0op::CopyOf(moved, moved.dtype, draft);
  });
}

const aclTensor* op_api::ViewCopy(const aclTensor* x, const aclTensor* y,
                                  aclOpExecutor* executor) noexcept {
  return l0op::Make("l0op::ViewCopy", executor, [&](Draft& draft) {
    const foothill::Tensor from = draft.ToRead(x, "x");
    const foothill::Tensor to = draft.ToWrite(y, "y");
    if (from.dtype != to.dtype) {
      FailDtype("x has dtype {} and y has dtype {}; call l0op::Cast first", NameOf(from.dtype),
                NameOf(to.dtype));
    }
    if (!std::ranges::equal(from.shape(), to.shape())) {
      FailInvalid("x has shape {} and y has shape {}; they must be the same",
                  ShapeText(from.shape()), ShapeText(to.shape()));
    }
    if (x != y) l0op::AddCopy(from, to, draft.plan());
    return y;
  });
}

}  // namespace foothill::isa
