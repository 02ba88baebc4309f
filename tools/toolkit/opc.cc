// opc: compiles an operator's kernel for one combination of dtypes, as a project's scripts ask.
#include <fmt/format.h>

#include <cstdlib>

#include "base/soc.h"
#include "base/vendors.h"
#include "opbuild/editor.h"
#include "opbuild/interface.h"
#include "os/output_file.h"
#include "toolkit/json_file.h"
#include "toolkit/ops_info.h"
#include "toolkit/options.h"

namespace foothill::toolkit {
namespace {

namespace fs = std::filesystem;

struct Defined {
  fs::path folder;  // op_build's output
  opbuild::DefinedOperator op;
};

// Ascend's opc finds the definition by the environment. Here it is in the same build folder.
Defined FindDefinition(const fs::path& start, const std::string& type, const Soc& soc) {
  const std::string info = fmt::format("aic-{}-ops-info.ini", ConfigOf(soc));
  for (fs::path top = start; top.has_relative_path(); top = top.parent_path()) {
    std::vector<fs::path> folders = EntriesOf(top);
    std::error_code unreadable;
    std::stable_partition(folders.begin(), folders.end(), [&](const fs::path& each) {
      return fs::exists(each / info, unreadable);
    });
    for (const fs::path& folder : folders) {
      if (!folder.filename().native().starts_with("autogen") ||
          !fs::exists(folder / kDefinitionsFile, unreadable))
        continue;
      for (const opbuild::DefinedOperator& op :
           opbuild::ReadDefinitions(folder / kDefinitionsFile)) {
        if (op.type == type) return {folder, op};
      }
    }
    if (fs::exists(top / "CMakeCache.txt", unreadable)) break;
  }
  throw std::runtime_error(fmt::format(
      "op_build has not described {} in an autogen folder of this build", Quoted(type)));
}

// A project asks once for all combinations that differ only in their optional tensors.
std::vector<size_t> CombinationsLike(const Json& asked, const opbuild::Definition& definition) {
  const auto fits = [](const std::deque<ops::OpParamDef>& parameters, const Json& tensors,
                       size_t column) {
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (parameters[i].option != ops::OPTIONAL &&
          DtypeNamed(AsList(tensors.at(i)).at(0).at("dtype").get<std::string>()) !=
              parameters[i].dtypes.at(column))
        return false;
    }
    return true;
  };
  std::vector<size_t> columns;
  for (size_t column = 0; column < definition.Combinations(); ++column) {
    if (fits(definition.inputs, asked.at("inputs"), column) &&
        fits(definition.outputs, asked.at("outputs"), column))
      columns.push_back(column);
  }
  if (columns.empty()) throw std::runtime_error("the definition has no such dtypes");
  return columns;
}

// The scripts compile a copy. Reports and editors should have the file that the author edits.
fs::path KernelFileFor(const Defined& defined, const fs::path& script) {
  const char* named = std::getenv("BUILD_KERNEL_SRC");
  if (named != nullptr && *named != '\0') return fs::canonical(named);
  std::vector<fs::path> copies = EntriesOf(script.parent_path());
  std::erase_if(copies, [](const fs::path& file) { return file.extension() != ".cpp"; });
  fs::path copy = KernelFileOf(defined.op, copies, /*is_alone=*/false);
  for (fs::path top = defined.folder; top.has_relative_path(); top = top.parent_path()) {
    fs::path original = top / "op_kernel" / copy.filename();
    if (fs::is_regular_file(original) && ReadFile(original) == ReadFile(copy)) return original;
  }
  return copy;
}

// Each line has an operator, its products and its options, between commas. Semicolons part the
// items of a list.
opbuild::KernelOptions OptionsIn(const fs::path& file, const Soc& soc) {
  opbuild::KernelOptions options;
  for (const std::string& line : Split(fs::exists(file) ? ReadFile(file) : "", '\n')) {
    const Words parts = Split(line, ',');
    if (parts.size() < 3) continue;
    const bool applies = std::ranges::any_of(Split(parts[1], ';'), [&](const std::string& name) {
      const Soc* named = FindSocOfConfig(name);
      return name.empty() || (named != nullptr && named->family == soc.family);
    });
    for (const std::string& option :
         Split(line.substr(parts[0].size() + parts[1].size() + 2), ';')) {
      if (applies && !option.empty()) options.emplace(parts[0], option);
    }
  }
  return options;
}

std::string PackagedTableOf(const Defined& defined, const opbuild::Kernel& kernel) {
  return fmt::format(R"(#include "ascendc/register/packaged_operator.h"
extern "C" {{
{1}extern const foothill::isa::PackagedKernels foothill_packaged_kernels = {{"{0}", "{2}", kInstancesOf{0}, {3}}};
}}
)",
                     defined.op.type, InstancesOf(defined.op, kernel),
                     compiler::Digest(ReadFile(defined.folder / kDefinitionsFile)),
                     kernel.instances.size());
}

struct Order {
  fs::path install;
  fs::path script;
  fs::path output;
  const Soc& soc;
};

void CompileBinary(const Order& order, const std::string& type, const Json& asked) {
  const std::string name = asked.at("bin_filename");
  if (!opbuild::IsIdentifier(name)) throw std::runtime_error("bin_filename is " + Quoted(name));
  const Defined defined = FindDefinition(order.script.parent_path(), type, order.soc);
  RequireBuildable(defined.op);
  const std::vector<size_t> columns = CombinationsLike(asked, defined.op.definition);
  const fs::path file = KernelFileFor(defined, order.script);
  const Words flags = PreprocessorFlagsFor(
      defined.op, OptionsIn(defined.folder / "custom_compile_options.ini", order.soc));
  // The products share a cache, and the project's make decides how many compilers run at once.
  opbuild::Toolchain toolchain(
      compiler::DefaultCompilers(),
      {"-I", order.install / "include", "-I", order.install / "include/ascendc"},
      defined.folder / "foothill_cache" / name, /*jobs=*/1);
  Words objects;
  opbuild::EditorCommands for_editor;
  toolchain.WithKernelCompiler([&] {
    opbuild::Kernel kernel = PrepareKernel(toolchain, defined.op, file, flags, columns);
    const fs::path table = toolchain.Keep(PackagedTableOf(defined, kernel), ".cpp");
    kernel.units.push_back(toolchain.Preprocess({{"compiling the table of kernels", table}})[0]);
    objects = toolchain.Compile(kernel.units);
    for_editor[file] = toolchain.EditorCommand(kernel.source);
  });
  const fs::path library = toolchain.Link(
      objects, {"-Wl,-Bsymbolic,-z,defs", "-L", order.install / "lib64", "-lfoothill"});
  MakeFolder(order.output);
  ReplaceFile(order.output / (name + ".o"), ReadFile(library));
  Json support = asked;
  support["simplifiedKey"] = {name};
  const Json description = {{"binFileName", name},
                            {"binFileSuffix", ".o"},
                            {"coreType", "VectorCore"},
                            {"supportInfo", support}};
  ReplaceFile(order.output / (name + ".json"), description.dump(2) + '\n');
  const fs::path project = file.parent_path().parent_path();
  for (const fs::path& host : EntriesOf(project / "op_host")) {
    if (host.extension() == ".cpp")
      for_editor[host] = toolchain.EditorCommand({"", host, opbuild::IncludesFor(host)});
  }
  if (file.parent_path().filename() == "op_kernel") opbuild::TellEditor(project, for_editor);
}

}  // namespace

void RunOpc(const fs::path& install, const Words& arguments) {
  const Options options(arguments);
  if (options.plain().empty()) {
    throw std::invalid_argument(
        "usage: opc OPERATOR.py --input_param=FILE --soc_version=NAME --output=FOLDER\n"
        "A project's build calls this; `foothill op build` is the way to build by hand.");
  }
  const std::string product = options.Require({"soc_version"});
  const Soc* soc = FindSocOfBuild(product);
  if (soc == nullptr) {
    throw std::invalid_argument(fmt::format("--soc_version is {}; it must be one of {}",
                                            Quoted(product), SocNames(kEverySoc)));
  }
  const Order order{install, fs::absolute(options.plain()[0]).lexically_normal(),
                    options.Require({"output"}), *soc};
  const std::string file = options.Require({"input_param"});
  ReadJson(ReadFile(file), file, [&](const Json& request) {
    for (const Json& asked : request.at("op_list"))
      CompileBinary(order, request.at("op_type"), asked);
  });
}

}  // namespace foothill::toolkit
