// Users' kernels and operators, on memory that the Python side fills and reads.
#include <dlfcn.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include "aicore/observers/profile_records.h"
#include "arrays.h"
#include "base/bytes.h"
#include "base/crash.h"
#include "base/error.h"
#include "base/report.h"
#include "module.h"
#include "ops/direct_kernels.h"
#include "profile/kernel_profile.h"

namespace foothill::python {
namespace {

using AttributeKind = AttributeValue::Kind;

// An address, a dtype and a shape.
using GivenTensor = std::tuple<uintptr_t, std::string, std::vector<int64_t>>;
// Its tensors, or the values of an input with ValueDepend.
using GivenOperand = std::pair<std::vector<GivenTensor>, nb::object>;

// A path in it need not be UTF-8.
nb::object TextOf(std::string_view text) {
  return Owned(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

nb::list Described(const std::vector<Finding>& findings) {
  nb::list all;
  for (const Finding& each : findings) {
    all.append(nb::make_tuple(TextOf(FactsOf(each.kind).name), each.severity == Severity::kError,
                              TextOf(each.where.file), each.where.line, TextOf(each.message),
                              TextOf(FullReport(each, false))));
  }
  return all;
}

// Python runs its signal handlers, such as Ctrl-C's, only on the main thread and only when asked.
Interruption BySignals() {
  if (gettid() != getpid()) return nullptr;
  return [] {
    const nb::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
}

// Never closed, as reports point into it.
void* SymbolIn(const nb::bytes& library, const std::string& name) {
  const UsersCode users_code("static initialisation", library.c_str());
  void* loaded = dlopen(library.c_str(), RTLD_NOW);
  void* symbol = loaded == nullptr ? nullptr : dlsym(loaded, name.c_str());
  if (symbol == nullptr) {
    PyErr_SetObject(PyExc_ImportError, TextOf(dlerror()).ptr());
    throw nb::python_error();
  }
  return symbol;
}

// An allocation whose bounds the checks know.
class KernelMemory {
 public:
  explicit KernelMemory(size_t bytes) : bytes_(bytes), data_(isa::AllocateForCpu(bytes)) {
    if (data_ == nullptr) throw std::bad_alloc();
  }
  ~KernelMemory() { isa::FreeForCpu(data_); }
  KernelMemory(const KernelMemory&) = delete;
  KernelMemory& operator=(const KernelMemory&) = delete;

  uintptr_t address() const { return AddressOf(data_); }

  nb::object View() const {
    return Owned(PyMemoryView_FromMemory(static_cast<char*>(data_), static_cast<Py_ssize_t>(bytes_),
                                         PyBUF_WRITE));
  }

 private:
  size_t bytes_;
  void* data_;
};

class LoadedKernel {
 public:
  LoadedKernel(const nb::bytes& library, const std::string& name)
      : entry_(*static_cast<isa::BinaryEntry*>(SymbolIn(library, "foothill_kernel_" + name))),
        notes_(*static_cast<isa::EntryNotes*>(SymbolIn(library, "foothill_notes_" + name))) {}

  // Gives each one's kind, its size, and the type that it points to.
  std::vector<std::tuple<std::string, size_t, std::string>> Parameters() const {
    const auto name_of = [](isa::Type type) -> std::string {
      return type == isa::Type::kOther ? "struct" : PythonName(static_cast<aclDataType>(type));
    };
    std::vector<std::tuple<std::string, size_t, std::string>> all;
    for (const isa::EntryParameter& each : std::span(entry_.parameters, entry_.count)) {
      all.emplace_back(each.is_pointer ? "pointer" : name_of(each.type), each.bytes,
                       name_of(notes_.pointees[all.size()]));
    }
    return all;
  }

  const char* notes() const { return notes_.names; }

  nb::list Launch(const nb::bytes& arguments, int64_t blocks, uint64_t tiling_key,
                  const std::string& soc) const {
    const std::span bytes(static_cast<const uint8_t*>(arguments.data()), arguments.size());
    return Described(WithoutGil(entry_.kernel.name, [&] {
      return direct::Launch(entry_, bytes, blocks, tiling_key, soc, BySignals());
    }));
  }

 private:
  const isa::BinaryEntry& entry_;
  const isa::EntryNotes& notes_;
};

const char* NameOfKind(AttributeKind kind) {
  constexpr const char* kNames[] = {"",    "int",       "float",       "bool",
                                    "str", "list[int]", "list[float]", "list[bool]"};
  return kNames[static_cast<size_t>(kind)];
}

Arguments::Value ValueOf(nb::handle value, AttributeKind kind) {
  if (value.is_none()) return {};
  switch (kind) {
    case AttributeKind::kInt:
      return nb::cast<int64_t>(value);
    case AttributeKind::kFloat:
      return nb::cast<double>(value);
    case AttributeKind::kBool:
      return nb::cast<bool>(value);
    case AttributeKind::kString:
      return nb::cast<std::string>(value);
    case AttributeKind::kListInt:
      return nb::cast<std::vector<int64_t>>(value);
    case AttributeKind::kListFloat:
      return nb::cast<std::vector<float>>(value);
    default:
      return nb::cast<std::vector<bool>>(value);
  }
}

direct::GivenOperand OperandOf(const GivenOperand& given, const ops::OpParamDef& parameter) {
  direct::GivenOperand operand;
  for (const auto& [address, dtype, shape] : given.first) {
    if (shape.size() > kMaxRank)
      FailInvalid("a tensor has {} dimensions; at most {} are allowed", shape.size(), kMaxRank);
    TensorView view{.dtype = DtypeNamed(dtype), .rank = shape.size()};
    view.element_bytes = SizeOf(view.dtype);
    std::ranges::copy(shape, view.dims.begin());
    operand.tensors.push_back(view.ContiguousAt(LoadAs<uint8_t*>(&address)));
  }
  if (parameter.is_on_host) operand.value = ValueOf(given.second, parameter.ArrayKind());
  return operand;
}

class LoadedOperator {
 public:
  explicit LoadedOperator(const isa::BuiltOperator& built)
      : built_(&built), definition_(direct::Define(built)) {}

  const char* name() const { return definition_.type.c_str(); }

  // The role, the name, the kind, and whether it may be left out.
  nb::list Parameters() const {
    nb::list all;
    const auto add = [&](const char* role, const ops::OpParamDef& each) {
      const char* kind = each.is_on_host               ? NameOfKind(each.ArrayKind())
                         : each.option == ops::DYNAMIC ? "list[tensor]"
                                                       : "tensor";
      all.append(nb::make_tuple(role, each.name.c_str(), kind, each.option == ops::OPTIONAL));
    };
    for (const ops::OpParamDef& input : definition_.inputs) add("input", input);
    for (const ops::OpAttrDef& each : definition_.attributes) {
      all.append(nb::make_tuple("attribute", each.name.c_str(),
                                NameOfKind(each.default_value.kind()),
                                each.option != ops::REQUIRED));
    }
    for (const ops::OpParamDef& output : definition_.outputs) add("output", output);
    return all;
  }

  bool KnowsShapeOf(size_t output) const {
    return definition_.infer_shape != nullptr ||
           definition_.InputNamed(definition_.outputs.at(output).shape_leader) != nullptr;
  }

  bool Covers(const std::string& soc) const {
    return Translated(name(), [&] { return direct::Covers(*built_, soc); });
  }

  nb::list Infer(const std::vector<GivenOperand>& inputs, const nb::list& attributes,
                 const std::string& soc) const {
    const direct::GivenOperands operands =
        Translated(name(), [&] { return Operands(inputs, attributes, {}); });
    const std::vector<TensorSpec> inferred =
        WithoutGil(name(), [&] { return direct::Infer(*built_, operands, soc, BySignals()); });
    return Translated(name(), [&] {
      nb::list outputs;
      for (const TensorSpec& each : inferred)
        outputs.append(
            nb::make_tuple(PythonName(static_cast<aclDataType>(each.dtype)), each.shape));
      return outputs;
    });
  }

  nb::list Run(const std::vector<GivenOperand>& inputs, const nb::list& attributes,
               const std::vector<GivenOperand>& outputs, const std::string& soc) const {
    const direct::GivenOperands operands =
        Translated(name(), [&] { return Operands(inputs, attributes, outputs); });
    return Described(
        WithoutGil(name(), [&] { return direct::Run(*built_, operands, soc, BySignals()); }));
  }

 private:
  // An attribute that is None has its default.
  direct::GivenOperands Operands(const std::vector<GivenOperand>& inputs,
                                 const nb::list& attributes,
                                 const std::vector<GivenOperand>& outputs) const {
    direct::GivenOperands operands;
    for (size_t i = 0; i < definition_.inputs.size(); ++i)
      operands.push_back(OperandOf(inputs.at(i), definition_.inputs[i]));
    for (size_t i = 0; const ops::OpAttrDef& attribute : definition_.attributes)
      operands.push_back({.value = ValueOf(attributes[i++], attribute.default_value.kind())});
    for (size_t i = 0; i < outputs.size(); ++i) {
      const ops::OpParamDef& output = definition_.outputs.at(i);
      if (definition_.InputNamed(output.name) == nullptr)
        operands.push_back(OperandOf(outputs[i], output));
    }
    return operands;
  }

  const isa::BuiltOperator* built_;
  Definition definition_;
};

std::vector<LoadedOperator> LoadOperators(const nb::bytes& library) {
  std::vector<LoadedOperator> all;
  for (auto* const* each =
           static_cast<const isa::BuiltOperator* const*>(SymbolIn(library, "foothill_operators"));
       *each != nullptr; ++each)
    all.emplace_back(**each);
  return all;
}

nb::tuple ProfileOf(const Soc& soc) {
  return nb::make_tuple(soc.name.data(), static_cast<int>(soc.family), soc.vector_cores,
                        soc.unified_buffer_bytes);
}

// Gives each kernel's JSON and picture, as `foothill profile` would.
nb::list EndProfiles(size_t first) {
  watch::KernelProfiles profiles;
  for (const std::string& record : direct::EndProfiles(first))
    profiles.Add(watch::Json::parse(record));
  nb::list all;
  for (const watch::KernelProfile& profile : profiles.all())
    all.append(nb::make_tuple(TextOf(ToJson(profile).dump()), TextOf(Picture(profile))));
  return all;
}

}  // namespace

void BindAscendC(nb::module_& module) {
  nb::class_<KernelMemory>(module, "KernelMemory")
      .def(nb::init<size_t>())
      .def_prop_ro("address", &KernelMemory::address)
      .def("view", &KernelMemory::View);
  nb::class_<LoadedKernel>(module, "LoadedKernel")
      .def(nb::init<const nb::bytes&, const std::string&>())
      .def("parameters", &LoadedKernel::Parameters)
      .def_prop_ro("notes", &LoadedKernel::notes)
      .def("launch", &LoadedKernel::Launch);
  nb::class_<LoadedOperator>(module, "LoadedOperator")
      .def_prop_ro("name", &LoadedOperator::name)
      .def("parameters", &LoadedOperator::Parameters)
      .def("knows_shape_of", &LoadedOperator::KnowsShapeOf)
      .def("covers", &LoadedOperator::Covers)
      .def("infer", &LoadedOperator::Infer)
      .def("run", &LoadedOperator::Run);
  module.def("load_operators", LoadOperators);
  module.def("begin_profiles", direct::BeginProfiles);
  module.def("end_profiles", EndProfiles);
  module.def("socs", [] {
    nb::list all;
    for (const Soc& soc : Socs()) all.append(ProfileOf(soc));
    return all;
  });
  module.def("find_soc", [](const std::string& name) {
    return Translated("", [&] { return ProfileOf(direct::SocNamed(name)); });
  });
}

}  // namespace foothill::python
