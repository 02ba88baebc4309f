// NumPy arrays and PyTorch tensors as tensor views, without a copy.
#pragma once

#include <dlpack/dlpack.h>
#include <nanobind/nanobind.h>

#include <optional>

#include "base/tensor_view.h"
#include "plan/operator.h"

namespace foothill::python {

namespace nb = nanobind;

enum class Framework : uint8_t { kNumpy, kTorch };

struct Array {
  TensorView view;
  Framework framework = Framework::kNumpy;
  nb::object keeper{};  // of the memory, if the given object is not
  std::optional<int> gpu{};
};

// Returns null for a tensor that only PyTorch's dispatcher can deal with.
std::optional<Array> Borrow(nb::handle object, const Parameter& parameter);

// Makes an array for a dense view, and sets the view's storage.
nb::object Allocate(Framework framework, std::optional<int> gpu, TensorView& view);

TensorView ViewOf(const DLTensor& tensor, std::string_view name);
DLDataType DlpackDtypeOf(aclDataType dtype);

// These names are as NumPy and PyTorch both spell them.
const char* PythonName(aclDataType dtype);
aclDataType DtypeNamed(std::string_view name);

nb::tuple TupleOf(std::span<const int64_t> numbers);

// Takes over the result of a Python C call. Throws if that failed.
nb::object Owned(PyObject* result);

}  // namespace foothill::python
