// One function calls every operator in the table.
#include "arrays.h"
#include "base/error.h"
#include "module.h"
#include "ops/direct.h"
#include "torch_tensors.h"

namespace foothill::python {
namespace {

// Handing the GIL over costs more than a shorter call takes.
constexpr int64_t kLeastElementsWithoutGil = 1024;
constexpr size_t kMostParameters = 8;

Scalar ScalarOf(nb::handle object, std::string_view name) {
  if (PyBool_Check(object.ptr())) return Scalar::Of(object.is(Py_True));
  if (PyFloat_Check(object.ptr())) return Scalar::Of(PyFloat_AS_DOUBLE(object.ptr()));
  if (PyLong_Check(object.ptr())) {
    int overflow = 0;
    const int64_t whole = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
    if (overflow != 0) FailInvalid("{} does not fit in 64 bits", name);
    return Scalar::Of(whole);
  }
  // NumPy's scalars, but no tensor, whose gradient would be lost.
  if (nb::isinstance(object, nb::module_::import_("numpy").attr("generic"))) {
    if (const nb::object item = object.attr("item")(); !item.type().is(object.type()))
      return ScalarOf(item, name);
  }
  FailDtype("{} is a {}; it must be a real number", name, Py_TYPE(object.ptr())->tp_name);
}

Arguments::Value PlainValue(nb::handle object, const Parameter& parameter) {
  if (parameter.role == Role::kOptionalScalar && object.is_none()) return {};
  if (parameter.role == Role::kChoice) {
    if (!PyUnicode_Check(object.ptr())) FailDtype("{} must be a string", parameter.name);
    return direct::ChoiceNamed(nb::borrow<nb::str>(object).c_str(), parameter);
  }
  const Scalar scalar = ScalarOf(object, parameter.name);
  if (!parameter.IsScalar() && IsFloating(scalar.dtype))
    FailDtype("{} must be an integer", parameter.name);
  if (parameter.role == Role::kFlag) return scalar.ToFloat() != 0;
  return scalar;
}

// Where a call runs. As in PyTorch, only an input without dimensions may stay on the CPU; and
// `var`.
class Whereabouts {
 public:
  void Note(const Array& array, const Parameter& parameter) {
    if (array.gpu && gpu_ && array.gpu != gpu_)
      FailInvalid("{} is on GPU {}, but another operand is on GPU {}", parameter.name, *array.gpu,
                  *gpu_);
    if (array.gpu) {
      gpu_ = array.gpu;
    } else if ((array.view.rank != 0 || parameter.IsWritten()) &&
               !parameter.name.starts_with("var")) {
      on_cpu_ = &parameter;
    }
    if (gpu_ && on_cpu_ != nullptr)
      FailInvalid("{} is on the CPU, but another operand is on GPU {}", on_cpu_->name, *gpu_);
  }

  std::optional<int> gpu() const { return gpu_; }

 private:
  std::optional<int> gpu_;
  const Parameter* on_cpu_ = nullptr;
};

// Returns the last operand, which is made if it is None; or NotImplemented, with nothing done.
nb::object Call(const Operator& op, std::span<PyObject* const> operands) {
  Arguments arguments;
  arguments.values.reserve(operands.size());
  std::array<nb::object, kMostParameters> keepers;
  std::optional<Framework> framework;
  Whereabouts where;
  std::array<PyObject*, kMostParameters> written{};
  int64_t elements = 0;
  nb::object result = nb::borrow(operands.back());
  for (size_t i = 0; i < operands.size(); ++i) {
    const Parameter& parameter = op.parameters[i];
    if (!parameter.IsTensor()) {
      arguments.values.push_back(PlainValue(operands[i], parameter));
      continue;
    }
    if (framework && i + 1 == operands.size() && result.is_none()) {
      TensorView view = direct::ResultOf(op, arguments);
      result = Allocate(*framework, where.gpu(), view);
      if (result.is_none()) return nb::borrow(Py_NotImplemented);
      arguments.values.emplace_back(view);
    } else {
      std::optional<Array> array = Borrow(operands[i], parameter);
      if (!array) return nb::borrow(Py_NotImplemented);
      where.Note(*array, parameter);
      if (!framework) framework = array->framework;
      if (parameter.IsWritten() && array->framework == Framework::kTorch)
        written.at(i) = operands[i];
      keepers.at(i) = std::move(array->keeper);
      arguments.values.emplace_back(array->view);
    }
    elements += arguments.Tensor(i).Count();
  }
  if (where.gpu()) {
    Torch::IfImported()->OnCurrentStream(*where.gpu(), [&](gpu::StreamId stream) {
      const nb::gil_scoped_release released;
      direct::RunOnStream(op, arguments, stream);
    });
  } else {
    std::optional<nb::gil_scoped_release> released;
    if (elements >= kLeastElementsWithoutGil) released.emplace();
    direct::Run(op, arguments);
  }
  for (PyObject* tensor : written) {
    if (tensor != nullptr) Torch::IfImported()->NoteWritten(tensor);
  }
  return result;
}

// Plain CPython, as no binding's dispatch is as quick. `numbers` has the operators' by name.
PyObject* CallFromPython(PyObject* numbers, PyObject* const* words, Py_ssize_t count) noexcept {
  PyObject* number =
      count == 3 && PyTuple_Check(words[2]) ? PyDict_GetItem(numbers, words[0]) : nullptr;
  if (number == nullptr)
    return PyErr_Format(PyExc_TypeError,
                        "call takes an operator's name, an operand, and a tuple of the rest");
  const Operator& op = *direct::Table()[PyLong_AsSize_t(number)];
  try {
    const size_t size = op.parameters.size();
    if (static_cast<size_t>(PyTuple_GET_SIZE(words[2])) + 1 != size)
      FailDtype("it takes {} operands", size);
    std::array<PyObject*, kMostParameters> operands = {words[1]};
    for (size_t i = 1; i < size; ++i) operands.at(i) = PyTuple_GET_ITEM(words[2], i - 1);
    return Call(op, {operands.data(), size}).release().ptr();
  } catch (...) {
    RaiseCurrentException(op.name);
    return nullptr;
  }
}

// As in PyTorch's schemas.
const char* KindOf(const Parameter& parameter) {
  if (parameter.IsTensor() || parameter.IsScalar())
    return parameter.IsTensor() ? "Tensor" : "Scalar";
  return parameter.role == Role::kFlag ? "bool" : parameter.role == Role::kChoice ? "str" : "int";
}

}  // namespace

void BindOperators(nb::module_& module) {
  const nb::dict numbers;
  const nb::dict parameters;
  for (size_t number = 0; const Operator* op : direct::Table()) {
    const std::string name(op->name.substr(std::string_view("aclnn").size()));
    numbers[Owned(PyUnicode_InternFromString(name.c_str()))] = number++;
    nb::list described;
    for (const Parameter& parameter : op->parameters)
      described.append(nb::make_tuple(KindOf(parameter), std::string(parameter.name).c_str()));
    parameters[name.c_str()] = described;
  }
  const nb::dict dtypes;
  for (const aclDataType dtype : kNumberDtypes) dtypes[PythonName(dtype)] = static_cast<int>(dtype);
  module.attr("dtypes") = dtypes;
  static PyMethodDef definition = {
      "call", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(CallFromPython)),
      METH_FASTCALL, nullptr};
  module.attr("call") = Owned(PyCFunction_New(&definition, numbers.ptr()));
  module.attr("parameters") = parameters;
  module.def("hans_bound", direct::HansBound);
}

}  // namespace foothill::python
