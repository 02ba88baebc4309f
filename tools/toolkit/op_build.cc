// op_build: from the library of a project's op_host/ to the sources that its CMake files compile.
#include <fmt/format.h>

#include "base/text.h"
#include "base/vendors.h"
#include "opbuild/interface.h"
#include "opbuild/kernel_text.h"
#include "os/output_file.h"
#include "toolkit/ops_info.h"
#include "toolkit/programs.h"
#include "toolkit/tree.h"

namespace foothill::toolkit {
namespace {

namespace fs = std::filesystem;

// The project's scripts need the file's exact name, where Ascend's rule for names is in doubt.
std::string StemNear(const fs::path& folder, const opbuild::DefinedOperator& op) {
  std::string stem = KernelStemOf(op);
  for (fs::path top = folder; top.has_relative_path(); top = top.parent_path()) {
    for (const fs::path& file : EntriesOf(top / "op_kernel")) {
      if (file.extension() == ".cpp" && opbuild::AreAlike(file.stem().native(), stem))
        return file.stem();
    }
  }
  return stem;
}

std::string FunctionsOf(const opbuild::DefinedOperator& op, const std::string& build) {
  const std::string function = "aclnn" + op.type;
  return fmt::format(R"({0}. */
#include "ascendc/register/packaged_operator.h"

extern "C" __attribute__((visibility("default")))
const foothill::isa::PackagedOperator foothill_packaged_{1} = {{"{2}", "{1}", "{3}"}};
{4}{5})",
                     opbuild::kGeneratedMark, op.type, function, build,
                     FirstPhaseOf(op, function, opbuild::Home::kPackaged),
                     SecondPhaseOf(op, function, opbuild::Home::kPackaged));
}

}  // namespace

void RunOpBuild(const fs::path& install, const Words& arguments) {
  if (arguments.size() < 2 || arguments[0].starts_with('-'))
    throw std::invalid_argument("usage: op_build LIBRARY FOLDER");
  const fs::path folder = fs::absolute(arguments[1]).lexically_normal();
  const std::string library = ReadFile(arguments[0]);
  const std::vector<opbuild::DefinedOperator> operators =
      opbuild::ReadDefinitions(fs::absolute(arguments[0]));
  if (operators.empty()) throw std::runtime_error("op_host registers no operator with OP_ADD");
  const std::string build = compiler::Digest(library);
  // Only Ascend's graph compiler reads an operator's prototype, so these two are empty.
  const std::string mark = fmt::format("{}. */\n", opbuild::kGeneratedMark);
  std::map<std::string, std::string> files = {{"op_proto.h", mark}, {"op_proto.cc", mark}};
  for (const opbuild::DefinedOperator& op : operators) {
    RequireBuildable(op);
    const std::string stem = StemNear(folder, op);
    const std::string snake = opbuild::SnakeCase(op.type);
    files["aclnn_" + snake + ".cpp"] = FunctionsOf(op, build);
    for (const std::string& name : {snake, stem}) {
      if (opbuild::AreAlike(name, op.type))
        files["aclnn_" + name + ".h"] = HeaderOf(op, "aclnn" + op.type);
    }
    std::set<std::string> families;
    for (const isa::Name& family : op.definition.core.families) families.insert(family.c_str());
    for (const std::string& family : families) {
      if (!opbuild::IsIdentifier(family))
        throw std::runtime_error(fmt::format("{}: AddConfig names {}", op.type, Quoted(family)));
      files["aic-" + family + "-ops-info.ini"] += SectionOf(op, stem);
    }
  }
  MakeFolder(folder);
  for (const auto& [name, text] : files) UpdateFile(folder / name, text);
  ReplaceFile(folder / kDefinitionsFile, library);
  MakeWayForVendors(ToolkitOf(install));
}

}  // namespace foothill::toolkit
