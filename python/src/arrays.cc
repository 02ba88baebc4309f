#include "arrays.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "torch_tensors.h"

namespace foothill::python {
namespace {

struct SharedDtype {
  aclDataType dtype;
  DLDataTypeCode code;
  uint8_t bits;
  const char* name;
};

constexpr SharedDtype kSharedDtypes[] = {
    {ACL_FLOAT, kDLFloat, 32, "float32"},
    {ACL_BF16, kDLBfloat, 16, "bfloat16"},
    {ACL_FLOAT16, kDLFloat, 16, "float16"},
    {ACL_DOUBLE, kDLFloat, 64, "float64"},
    {ACL_INT8, kDLInt, 8, "int8"},
    {ACL_INT16, kDLInt, 16, "int16"},
    {ACL_INT32, kDLInt, 32, "int32"},
    {ACL_INT64, kDLInt, 64, "int64"},
    {ACL_UINT8, kDLUInt, 8, "uint8"},
    {ACL_UINT16, kDLUInt, 16, "uint16"},
    {ACL_UINT32, kDLUInt, 32, "uint32"},
    {ACL_UINT64, kDLUInt, 64, "uint64"},
    {ACL_BOOL, kDLBool, 8, "bool"},
    {ACL_COMPLEX64, kDLComplex, 64, "complex64"},
    {ACL_COMPLEX128, kDLComplex, 128, "complex128"},
};

const SharedDtype& Shared(aclDataType dtype) {
  const SharedDtype* found = std::ranges::find(kSharedDtypes, dtype, &SharedDtype::dtype);
  if (found == std::end(kSharedDtypes)) FailDtype("there is no array of dtype {}", NameOf(dtype));
  return *found;
}

struct Numpy {
  Numpy() {
    nb::module_::import_("ml_dtypes");  // which gives NumPy the name bfloat16
    for (const SharedDtype& shared : kSharedDtypes)
      dtypes.push_back(module.attr("dtype")(shared.name));
  }

  nb::handle DtypeFor(aclDataType dtype) const {
    return dtypes[static_cast<size_t>(&Shared(dtype) - kSharedDtypes)];
  }

  nb::object module = nb::module_::import_("numpy");
  nb::object ndarray = module.attr("ndarray");
  nb::object generic = module.attr("generic");
  nb::object empty = module.attr("empty");
  nb::object export_array = ndarray.attr("__dlpack__");
  nb::object version = nb::make_tuple(1, 0);
  nb::object keywords = nb::make_tuple(Owned(PyUnicode_InternFromString("max_version")));
  nb::object dtype_name = Owned(PyUnicode_InternFromString("dtype"));
  nb::object view = ndarray.attr("view");
  std::vector<nb::object> dtypes;
};

// An import can let another thread in, which a static's own lock would then hold up for ever.
const Numpy& TheNumpy() {
  static const Numpy* numpy = nullptr;
  if (numpy == nullptr) numpy = new Numpy;
  return *numpy;
}

bool IsInstance(nb::handle object, nb::handle type) {
  return PyObject_TypeCheck(object.ptr(), reinterpret_cast<PyTypeObject*>(type.ptr())) != 0;
}

// Null, with a Python error set, for an array that DLPack cannot describe.
nb::object CapsuleOf(nb::handle array) {
  PyObject* arguments[] = {array.ptr(), TheNumpy().version.ptr()};
  return nb::steal(
      PyObject_Vectorcall(TheNumpy().export_array.ptr(), arguments, 1, TheNumpy().keywords.ptr()));
}

Array BorrowNumpy(nb::handle object, const Parameter& parameter) {
  const Numpy& numpy = TheNumpy();
  if (!object.type().is(numpy.ndarray) &&
      IsInstance(object, numpy.module.attr("ma").attr("MaskedArray"))) {
    FailDtype("{} is a masked array, whose mask would be lost", parameter.name);
  }
  const nb::object dtype = object.attr(numpy.dtype_name);
  // NumPy does not export a dtype that is not its own.
  const bool is_bf16 =
      dtype.type().is(numpy.DtypeFor(ACL_BF16).type()) && dtype.equal(numpy.DtypeFor(ACL_BF16));
  const nb::object plain =
      is_bf16 ? numpy.view(object, numpy.DtypeFor(ACL_UINT16)) : nb::borrow(object);
  nb::object capsule = CapsuleOf(plain);
  if (!capsule.is_valid()) {
    // A field of records has strides that are not whole elements.
    PyErr_Clear();
    capsule = CapsuleOf(plain.attr("copy")());
    PyErr_Clear();
    if (!capsule.is_valid())
      FailDtype("{} has dtype {}, which no operator takes", parameter.name, nb::str(dtype).c_str());
    if (parameter.IsWritten())
      FailInvalid("{} has strides that are not whole elements", parameter.name);
  }
  const auto* managed = static_cast<const DLManagedTensorVersioned*>(
      PyCapsule_GetPointer(capsule.ptr(), "dltensor_versioned"));
  if (managed == nullptr) throw nb::python_error();
  if (parameter.IsWritten() && (managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0)
    FailInvalid("{} is read-only", parameter.name);
  Array array{ViewOf(managed->dl_tensor, parameter.name), Framework::kNumpy, std::move(capsule)};
  if (is_bf16) array.view.dtype = ACL_BF16;
  return array;
}

nb::object AllocateNumpy(TensorView& view) {
  const Numpy& numpy = TheNumpy();
  nb::object array;
  if (view.IsContiguous()) {
    array = numpy.empty(TupleOf(view.shape()), numpy.DtypeFor(view.dtype));
  } else {
    auto steps = view.strides;
    for (int64_t& step : steps) step *= view.element_bytes;
    array = numpy.ndarray(TupleOf(view.shape()), numpy.DtypeFor(view.dtype), nb::none(), 0,
                          TupleOf({steps.data(), view.rank}));
  }
  Py_buffer buffer;
  if (PyObject_GetBuffer(array.ptr(), &buffer, PyBUF_STRIDES) != 0) throw nb::python_error();
  view.storage = static_cast<uint8_t*>(buffer.buf);
  PyBuffer_Release(&buffer);
  return array;
}

}  // namespace

nb::object Owned(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

nb::tuple TupleOf(std::span<const int64_t> numbers) {
  nb::object tuple = Owned(PyTuple_New(std::ssize(numbers)));
  for (Py_ssize_t i = 0; i < std::ssize(numbers); ++i)
    PyTuple_SET_ITEM(tuple.ptr(), i, Owned(PyLong_FromLongLong(numbers[i])).release().ptr());
  return nb::borrow<nb::tuple>(tuple);
}

const char* PythonName(aclDataType dtype) { return Shared(dtype).name; }

aclDataType DtypeNamed(std::string_view name) {
  for (const SharedDtype& shared : kSharedDtypes) {
    if (shared.name == name) return shared.dtype;
  }
  FailDtype("no operator takes the dtype {}", name);
}

DLDataType DlpackDtypeOf(aclDataType dtype) {
  const SharedDtype& shared = Shared(dtype);
  return {.code = static_cast<uint8_t>(shared.code), .bits = shared.bits, .lanes = 1};
}

TensorView ViewOf(const DLTensor& tensor, std::string_view name) {
  const DLDeviceType device = tensor.device.device_type;
  if (device != kDLCPU && device != kDLCUDAHost && device != kDLCUDA)
    FailInvalid("{} must be in the memory of the CPU or of a CUDA GPU", name);
  const auto rank = static_cast<size_t>(tensor.ndim);
  if (rank > kMaxRank)
    FailInvalid("{} has {} dimensions; at most {} are allowed", name, rank, kMaxRank);
  const SharedDtype* shared = std::ranges::find_if(kSharedDtypes, [&](const SharedDtype& each) {
    return each.code == tensor.dtype.code && each.bits == tensor.dtype.bits;
  });
  if (shared == std::end(kSharedDtypes) || tensor.dtype.lanes != 1)
    FailDtype("{} has a dtype that no operator takes", name);
  TensorView view{.storage = static_cast<uint8_t*>(tensor.data) + tensor.byte_offset,
                  .dtype = shared->dtype,
                  .element_bytes = shared->bits / 8,
                  .rank = rank};
  std::copy_n(tensor.shape, rank, view.dims.begin());
  if (tensor.strides == nullptr) return view.ContiguousAt(view.storage);
  std::copy_n(tensor.strides, rank, view.strides.begin());
  return view;
}

std::optional<Array> Borrow(nb::handle object, const Parameter& parameter) {
  if (IsInstance(object, TheNumpy().ndarray)) return BorrowNumpy(object, parameter);
  if (const Torch* torch = Torch::IfImported();
      torch != nullptr && IsInstance(object, torch->tensor_type()))
    return torch->Borrow(object, parameter);
  if (IsInstance(object, TheNumpy().generic) && !parameter.IsWritten())
    return BorrowNumpy(TheNumpy().module.attr("asarray")(object), parameter);
  // A proxy of torch.fx stands for a tensor.
  if (nb::hasattr(object.type(), "__torch_function__")) return std::nullopt;
  FailDtype("{} is a {}; it must be a NumPy array or a PyTorch tensor", parameter.name,
            Py_TYPE(object.ptr())->tp_name);
}

nb::object Allocate(Framework framework, std::optional<int> gpu, TensorView& view) {
  if (framework == Framework::kNumpy && !gpu) return AllocateNumpy(view);
  return Torch::IfImported()->Allocate(view, gpu);
}

}  // namespace foothill::python
