// NumPy arrays and PyTorch tensors as tensor views, without a copy.
#pragma once

#include <nanobind/nanobind.h>

#include <optional>

#include "dlpack.h"
#include "ops/operator.h"

namespace foothill::python {

namespace nb = nanobind;

enum class Framework : uint8_t { kNumpy, kTorch };

struct Array {
  TensorView view;
  Framework framework = Framework::kNumpy;
  nb::object keeper{};  // of the memory, if the given object is not
  std::optional<int> gpu{};
};

// Null for a tensor that only PyTorch's dispatcher can deal with.
std::optional<Array> Borrow(nb::handle object, const Parameter& parameter);

// For a dense view, whose storage it sets.
nb::object Allocate(Framework framework, std::optional<int> gpu, TensorView& view);

TensorView ViewOf(const dlpack::Tensor& tensor, std::string_view name);
void DescribeDtype(aclDataType dtype, dlpack::Tensor& tensor);

// As NumPy and PyTorch both spell it.
const char* PythonName(aclDataType dtype);
aclDataType DtypeNamed(std::string_view name);

nb::tuple TupleOf(std::span<const int64_t> numbers);

// For the result of a Python C call. Throws if that failed.
nb::object Owned(PyObject* result);

}  // namespace foothill::python
