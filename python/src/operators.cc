// One function calls every operator in the table.
#include "base/error.h"
#include "module.h"
#include "operands.h"
#include "ops/direct.h"
#include "torch_tensors.h"

namespace foothill::python {
namespace {

// Handing the GIL over costs more than a shorter call takes.
constexpr int64_t kLeastElementsWithoutGil = 1024;

using Objects = SmallVector<PyObject*, 8>;

void Run(const Operands& operands) {
  const Arguments& arguments = operands.arguments();
  if (const std::optional<int> gpu = operands.gpu()) {
    Torch::IfImported()->OnCurrentStream(*gpu, [&](gpu::StreamId stream) {
      const nb::gil_scoped_release released;
      direct::RunOnStream(arguments, stream);
    });
    return;
  }
  int64_t elements = 0;
  for (const Argument& tensor : arguments.tensors) elements += tensor.Count();
  std::optional<nb::gil_scoped_release> released;
  if (elements >= kLeastElementsWithoutGil) released.emplace();
  direct::Run(arguments);
}

// Returns the output, or a tuple of several, or None; or NotImplemented, with nothing done.
nb::object Call(const Operator& op, const Objects& objects) {
  Operands operands(op);
  if (!operands.Read(objects)) return nb::borrow(Py_NotImplemented);
  direct::Validate(operands.arguments());
  SmallVector<nb::object, 2> results;
  for (size_t i = 0; i < objects.size(); ++i) {
    if (op.parameters[i].access != Access::kWrite) continue;
    if (results
            .emplace_back(objects[i] == Py_None ? operands.AllocateOutput(i)
                                                : nb::borrow(objects[i]))
            .is_none())
      return nb::borrow(Py_NotImplemented);
  }
  Run(operands);
  operands.NoteWritten();
  if (results.size() <= 1) return results.empty() ? nb::none() : std::move(results[0]);
  nb::list several;
  for (const nb::object& result : results) several.append(result);
  return nb::tuple(several);
}

// Returns the dtype and the shape of each output that is None, and runs nothing.
nb::object Infer(const Operator& op, const Objects& objects) {
  Operands operands(op);
  if (!operands.Read(objects)) return nb::borrow(Py_NotImplemented);
  direct::Validate(operands.arguments());
  nb::list outputs;
  for (const Argument& out : operands.arguments().tensors) {
    if (out.is_unshaped)
      outputs.append(nb::make_tuple(PythonName(out.dtype), TupleOf(out.shape())));
  }
  return outputs;
}

// This is plain CPython, as no binding's dispatch is as quick. `numbers` has the operators'
// positions in the table, by name.
template <nb::object (*kBody)(const Operator&, const Objects&)>
PyObject* FromPython(PyObject* numbers, PyObject* const* words, Py_ssize_t count) noexcept {
  PyObject* number =
      count == 3 && PyTuple_Check(words[2]) ? PyDict_GetItem(numbers, words[0]) : nullptr;
  if (number == nullptr)
    return PyErr_Format(PyExc_TypeError,
                        "it takes an operator's name, an operand, and a tuple of the rest");
  const Operator& op = *direct::Table()[PyLong_AsSize_t(number)];
  try {
    const size_t size = op.parameters.size();
    if (static_cast<size_t>(PyTuple_GET_SIZE(words[2])) + 1 != size)
      FailDtype("it takes {} operands", size);
    Objects objects;
    objects.emplace_back(words[1]);
    for (size_t i = 1; i < size; ++i) objects.emplace_back(PyTuple_GET_ITEM(words[2], i - 1));
    return kBody(op, objects).release().ptr();
  } catch (...) {
    RaiseCurrentException(op.name);
    return nullptr;
  }
}

template <nb::object (*kBody)(const Operator&, const Objects&)>
void Bind(nb::module_& module, const char* name, const nb::dict& numbers) {
  static PyMethodDef definition = {
      name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(FromPython<kBody>)),
      METH_FASTCALL, nullptr};
  module.attr(name) = Owned(PyCFunction_New(&definition, numbers.ptr()));
}

// Returns the type as PyTorch's schemas spell it.
const char* SchemaTypeOf(Type type) {
  switch (type) {
    case Type::kTensor:
      return "Tensor";
    case Type::kTensorList:
      return "Tensor[]";
    case Type::kScalar:
      return "Scalar";
    case Type::kScalarList:
      return "Scalar[]";
    case Type::kIntArray:
      return "int[]";
    case Type::kFloatArray:
      return "float[]";
    case Type::kBoolArray:
      return "bool[]";
    case Type::kBool:
      return "bool";
    case Type::kFloat:
      return "float";
    case Type::kString:
      return "str";
    default:
      return "int";
  }
}

nb::tuple Described(const Parameter& parameter) {
  const char* access = parameter.access == Access::kRead    ? "read"
                       : parameter.access == Access::kWrite ? "write"
                                                            : "modify";
  return nb::make_tuple(std::string(parameter.name).c_str(), SchemaTypeOf(parameter.type), access,
                        parameter.is_optional);
}

}  // namespace

void BindOperators(nb::module_& module) {
  const nb::dict numbers;
  const nb::dict parameters;
  nb::list elementwise;
  for (size_t number = 0; const Operator* op : direct::Table()) {
    const std::string name(op->name.substr(std::string_view("aclnn").size()));
    numbers[Owned(PyUnicode_InternFromString(name.c_str()))] = number++;
    nb::list described;
    for (const Parameter& parameter : op->parameters) described.append(Described(parameter));
    parameters[name.c_str()] = described;
    if (op->function != nullptr) elementwise.append(name.c_str());
  }
  const nb::dict dtypes;
  for (const aclDataType dtype : kNumberDtypes) dtypes[PythonName(dtype)] = static_cast<int>(dtype);
  module.attr("dtypes") = dtypes;
  module.attr("parameters") = parameters;
  module.attr("elementwise") = elementwise;
  Bind<Call>(module, "call", numbers);
  Bind<Infer>(module, "infer", numbers);
  module.def("hans_bound", direct::HansBound);
}

}  // namespace foothill::python
