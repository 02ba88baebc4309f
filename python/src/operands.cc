#include "operands.h"

#include <nanobind/stl/string.h>

#include "base/error.h"
#include "torch_tensors.h"

namespace foothill::python {
namespace {

Scalar ScalarOf(nb::handle object, std::string_view name) {
  if (PyBool_Check(object.ptr())) return Scalar::Of(object.is(Py_True));
  if (PyFloat_Check(object.ptr())) return Scalar::Of(PyFloat_AS_DOUBLE(object.ptr()));
  if (PyLong_Check(object.ptr())) {
    int overflow = 0;
    const int64_t whole = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
    if (overflow != 0) FailInvalid("{} does not fit in 64 bits", name);
    return Scalar::Of(whole);
  }
  // NumPy's scalars are taken, but no tensor, whose gradient would be lost.
  if (nb::isinstance(object, nb::module_::import_("numpy").attr("generic"))) {
    if (const nb::object item = object.attr("item")(); !item.type().is(object.type()))
      return ScalarOf(item, name);
  }
  FailDtype("{} is a {}; it must be a real number", name, Py_TYPE(object.ptr())->tp_name);
}

int64_t IntegerOf(nb::handle object, std::string_view name) {
  const Scalar scalar = ScalarOf(object, name);
  if (IsFloating(scalar.dtype)) FailDtype("{} must be an integer", name);
  return static_cast<int64_t>(scalar.Exactly());
}

double FloatOf(nb::handle object, std::string_view name) {
  return static_cast<double>(ScalarOf(object, name).Exactly());
}

// Returns a copy, which no other thread can change while the call runs.
nb::tuple MembersOf(nb::handle object, std::string_view name) {
  if (!PyList_Check(object.ptr()) && !PyTuple_Check(object.ptr()))
    FailDtype("{} is a {}; it must be a list or a tuple", name, Py_TYPE(object.ptr())->tp_name);
  return nb::tuple(object);
}

template <class T, class Read>
std::vector<T> ListOf(nb::handle object, std::string_view name, Read read) {
  std::vector<T> values;
  for (const nb::handle member : MembersOf(object, name))
    values.push_back(static_cast<T>(read(member, name)));
  return values;
}

Arguments::Value PlainValueOf(nb::handle object, const Parameter& parameter) {
  const std::string_view name = parameter.name;
  switch (parameter.type) {
    case Type::kScalar:
      return ScalarOf(object, name);
    case Type::kScalarList:
      return ListOf<Scalar>(object, name, ScalarOf);
    case Type::kIntArray:
      return ListOf<int64_t>(object, name, IntegerOf);
    case Type::kFloatArray:
      return ListOf<float>(object, name, FloatOf);
    case Type::kBoolArray:
      return ListOf<bool>(object, name, IntegerOf);
    case Type::kBool:
      return IntegerOf(object, name) != 0;
    case Type::kFloat:
      return FloatOf(object, name);
    case Type::kString:
      if (!PyUnicode_Check(object.ptr())) FailDtype("{} must be a string", name);
      return nb::cast<std::string>(object);
    default:
      return IntegerOf(object, name);
  }
}

}  // namespace

// As in PyTorch, only an input without dimensions may stay on the CPU; and so may HANS's `var`.
void Operands::NoteDevice(const Array& array, const Parameter& parameter) {
  if (array.gpu && gpu_ && array.gpu != gpu_) {
    FailInvalid("{} is on GPU {}, but another operand is on GPU {}", parameter.name, *array.gpu,
                *gpu_);
  }
  if (array.gpu) {
    gpu_ = array.gpu;
  } else if ((array.view.rank != 0 || parameter.IsWritten()) && parameter.name != "var" &&
             parameter.name != "varOut") {
    on_cpu_ = &parameter;
  }
  if (gpu_ && on_cpu_ != nullptr)
    FailInvalid("{} is on the CPU, but another operand is on GPU {}", on_cpu_->name, *gpu_);
}

void Operands::Keep(nb::handle object, Array& array, const Parameter& parameter) {
  NoteDevice(array, parameter);
  if (!framework_) framework_ = array.framework;
  if (parameter.IsWritten() && array.framework == Framework::kTorch)
    written_tensors_.emplace_back(object.ptr());
  if (array.keeper.is_valid()) keepers_.emplace_back(std::move(array.keeper));
}

bool Operands::ReadTensor(nb::handle object, const Parameter& parameter) {
  std::optional<Array> array = Borrow(object, parameter);
  if (!array) return false;
  Keep(object, *array, parameter);
  arguments_.Add(array->view);
  return true;
}

bool Operands::ReadList(nb::handle object, const Parameter& parameter) {
  const nb::tuple members = MembersOf(object, parameter.name);
  keepers_.emplace_back(members);
  std::vector<TensorView> views;
  for (const nb::handle member : members) {
    std::optional<Array> array = Borrow(member, parameter);
    if (!array) return false;
    Keep(member, *array, parameter);
    views.push_back(array->view);
  }
  arguments_.AddList(views);
  return true;
}

bool Operands::Read(std::span<PyObject* const> objects) {
  for (size_t i = 0; i < objects.size(); ++i) {
    const Parameter& parameter = arguments_.op->parameters[i];
    const nb::handle object = objects[i];
    if (object.is_none() && parameter.access == Access::kWrite) {
      if (!parameter.IsTensor()) FailInvalid("{} must be given", parameter.name);
      arguments_.AddUnshaped();
    } else if (object.is_none() && parameter.is_optional) {
      arguments_.AddAbsent();
    } else if (!parameter.HasTensors()) {
      arguments_.Add(PlainValueOf(object, parameter));
    } else if (!(parameter.IsTensor() ? ReadTensor(object, parameter)
                                      : ReadList(object, parameter))) {
      return false;
    }
  }
  return true;
}

nb::object Operands::AllocateOutput(size_t position) {
  Argument& out = arguments_.tensors[arguments_.Tensor(position).buffer.index];
  return Allocate(framework_.value_or(Framework::kNumpy), gpu_, out);
}

void Operands::NoteWritten() const {
  for (PyObject* tensor : written_tensors_) Torch::IfImported()->NoteWritten(tensor);
}

}  // namespace foothill::python
