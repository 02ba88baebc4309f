#include "torch_tensors.h"

namespace foothill::python {
namespace {

// Up to here a call is mostly overhead, and PyTorch adopts memory more quickly than it
// allocates some. Larger results come from its own allocator, which its profiler sees.
constexpr int64_t kMostAdoptedBytes = 4096;

// A DLPack tensor with all that it points to.
struct AdoptedResult {
  DLManagedTensorVersioned managed{};
  std::array<int64_t, kMaxRank> dims{};
  std::array<int64_t, kMaxRank> strides{};
};

}  // namespace

Torch::Torch(nb::handle module)
    : module_(nb::borrow(module)),
      tensor_type_(module.attr("Tensor")),
      parameter_type_(module.attr("nn").attr("Parameter")),
      is_grad_enabled_(module.attr("is_grad_enabled")),
      is_neg_(tensor_type_.attr("is_neg")),
      storage_offset_(nb::getattr(tensor_type_, "storage_offset", nb::none())),
      has_function_mode_(
          nb::getattr(module.attr("_C"), "_is_torch_function_mode_enabled", nb::none())),
      is_tracing_(module.attr("_C").attr("_is_tracing")),
      count_modes_(module.attr("_C").attr("_len_torch_dispatch_stack")),
      increment_version_(module.attr("_C").attr("_increment_version")),
      forward_ad_(module.attr("autograd").attr("forward_ad").attr("__dict__")),
      to_capsule_(module.attr("to_dlpack")) {
  const nb::object capsule = nb::getattr(tensor_type_, "__dlpack_c_exchange_api__", nb::none());
  if (PyCapsule_IsValid(capsule.ptr(), "dlpack_exchange_api") == 0) return;
  const auto* header = static_cast<const DLPackExchangeAPIHeader*>(
      PyCapsule_GetPointer(capsule.ptr(), "dlpack_exchange_api"));
  while (header != nullptr && header->version.major != DLPACK_MAJOR_VERSION)
    header = header->prev_api;
  const auto* exchange = reinterpret_cast<const DLPackExchangeAPI*>(header);
  if (exchange != nullptr && exchange->dltensor_from_py_object_no_sync != nullptr)
    exchange_ = exchange;
}

const Torch* Torch::IfImported() {
  static const Torch* torch = nullptr;
  if (torch != nullptr) return torch;
  PyObject* module = PyDict_GetItemString(PyImport_GetModuleDict(), "torch");
  if (module != nullptr && module != Py_None) torch = new Torch(module);
  return torch;
}

bool Torch::IsObserved() const {
  if (Owned(PyObject_CallNoArgs(is_tracing_.ptr())).is(Py_True) ||
      PyLong_AsLong(Owned(PyObject_CallNoArgs(count_modes_.ptr())).ptr()) != 0)
    return true;
  if (has_function_mode_.is_none() ||
      Owned(PyObject_CallNoArgs(has_function_mode_.ptr())).is(Py_False))
    return false;
  // The mode behind torch.set_default_device affects only the functions that make new tensors.
  const nb::object modes = module_.attr("overrides").attr("_get_current_function_mode_stack")();
  return nb::len(modes) != 1 ||
         std::string_view(Py_TYPE(modes[0].ptr())->tp_name) != "DeviceContext";
}

// Functionalized tensors and zero tensors have no memory. A view of one has its offset as an
// address.
bool Torch::LacksMemory(nb::handle tensor, const TensorView& view) const {
  // No offset comes near 64 TiB, and most real addresses are above that.
  if (reinterpret_cast<uintptr_t>(view.storage) >> 46 != 0) return false;
  const Py_ssize_t offset =
      storage_offset_.is_none()
          ? 0
          : PyLong_AsSsize_t(Owned(PyObject_CallOneArg(storage_offset_.ptr(), tensor.ptr())).ptr());
  return reinterpret_cast<intptr_t>(view.storage) == offset * view.element_bytes &&
         view.Count() != 0;
}

bool Torch::IsPlain(nb::handle tensor) const {
  if (!tensor.type().is(tensor_type_) && !tensor.type().is(parameter_type_)) return false;
  if (nb::getattr(tensor, requires_grad_).is(Py_True) && is_grad_enabled_().is(Py_True))
    return false;
  if (IsObserved()) return false;
  PyObject* level = PyDict_GetItem(forward_ad_.ptr(), current_level_.ptr());
  if (level != nullptr && PyLong_AsLong(level) >= 0 &&
      !forward_ad_["unpack_dual"](tensor).attr("tangent").is_none())
    return false;
  return !Owned(PyObject_CallOneArg(is_neg_.ptr(), tensor.ptr())).is(Py_True);
}

std::optional<Array> Torch::View(nb::handle tensor, std::string_view name) const {
  DLTensor described{};
  nb::object capsule;
  if (exchange_ != nullptr) {
    exchange_->dltensor_from_py_object_no_sync(tensor.ptr(), &described);
  } else if (capsule = nb::steal(PyObject_CallOneArg(to_capsule_.ptr(), tensor.ptr()));
             capsule.is_valid()) {
    described = *static_cast<const DLTensor*>(PyCapsule_GetPointer(capsule.ptr(), "dltensor"));
  }
  // Sparse and batched tensors are among those that have no such form.
  if (PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    return std::nullopt;
  }
  Array array{ViewOf(described, name), Framework::kTorch, std::move(capsule)};
  if (described.device.device_type == kDLCUDA) array.gpu = described.device.device_id;
  if (described.data == nullptr && array.view.Count() != 0) return std::nullopt;
  return array;
}

std::optional<Array> Torch::Borrow(nb::handle tensor, const Parameter& parameter) const {
  std::optional<Array> array = IsPlain(tensor) ? View(tensor, parameter.name) : std::nullopt;
  if (array && LacksMemory(tensor, array->view)) array.reset();
  return array;
}

void Torch::OnCurrentStream(int gpu, const std::function<void(gpu::StreamId)>& body) const {
  const nb::object cuda = module_.attr("cuda");
  const nb::object stream = cuda.attr("current_stream")(gpu).attr("cuda_stream");
  void* handle = PyLong_AsVoidPtr(stream.ptr());
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  const nb::object selection = cuda.attr("device")(gpu);
  const auto restore = [&] { selection.attr("__exit__")(nb::none(), nb::none(), nb::none()); };
  selection.attr("__enter__")();
  try {
    body({gpu, handle});
  } catch (...) {
    restore();
    throw;
  }
  restore();
}

// This is the allocator that code from torch.compile calls. It is quick because it skips
// the dispatcher.
nb::object Torch::EmptyOnCpu(const TensorView& view) const {
  if (!empty_on_cpu_.is_valid())
    empty_on_cpu_ = module_.attr("_C").attr("_dynamo").attr("guards").attr("_empty_strided_cpu");
  nb::object& dtype = dtypes_.at(view.dtype);
  if (!dtype.is_valid()) dtype = module_.attr(PythonName(view.dtype));
  return empty_on_cpu_(TupleOf(view.shape()), TupleOf({view.strides.data(), view.rank}), dtype);
}

nb::object Torch::Adopted(TensorView& view) const {
  const auto bytes = static_cast<size_t>(view.Bytes());
  constexpr size_t kAlignment = 64;
  auto* result = new (operator new(sizeof(AdoptedResult) + kAlignment + bytes))
      AdoptedResult{{}, view.dims, view.strides};
  view.storage = reinterpret_cast<uint8_t*>(result + 1) +
                 -reinterpret_cast<uintptr_t>(result + 1) % kAlignment;
  result->managed.version = {.major = DLPACK_MAJOR_VERSION, .minor = 0};
  result->managed.deleter = [](DLManagedTensorVersioned* self) { operator delete(self); };
  result->managed.dl_tensor = {.data = view.storage,
                               .device = {.device_type = kDLCPU, .device_id = 0},
                               .ndim = static_cast<int32_t>(view.rank),
                               .dtype = DlpackDtypeOf(view.dtype),
                               .shape = result->dims.data(),
                               .strides = result->strides.data(),
                               .byte_offset = 0};
  void* tensor = nullptr;
  exchange_->managed_tensor_to_py_object_no_sync(&result->managed, &tensor);
  return Owned(static_cast<PyObject*>(tensor));
}

nb::object Torch::Allocate(TensorView& view, std::optional<int> gpu) const {
  if (!gpu && exchange_ != nullptr && view.Count() != 0 && view.Bytes() <= kMostAdoptedBytes)
    return Adopted(view);
  nb::object tensor = !gpu ? EmptyOnCpu(view)
                           : module_.attr("empty_strided")(
                                 TupleOf(view.shape()), TupleOf({view.strides.data(), view.rank}),
                                 nb::arg("dtype") = module_.attr(PythonName(view.dtype)),
                                 nb::arg("device") = module_.attr("device")("cuda", *gpu));
  const std::optional<Array> array = View(tensor, "out");
  if (!array) return nb::none();
  view.storage = array->view.storage;
  return tensor;
}

}  // namespace foothill::python
