#include <fmt/format.h>

#include "base/text.h"
#include "cc/command_line.h"
#include "cli/commands.h"
#include "opbuild/build.h"
#include "opbuild/scaffold.h"
#include "toolkit/package.h"
#include "toolkit/tree.h"

namespace foothill::cli {
namespace {

struct OpBuildOptions {
  opbuild::Request request{{}, {}, compiler::DefaultCompilers()};
  std::vector<std::string> folders, includes, definitions, hosts, kernels, apis, kernel_options;
  std::string prefix, compiler, host_compiler, package, for_editor;
  std::string vendor = "customize";
};

// Splits TYPE=VALUE. The type is empty if the text has none.
std::pair<std::string, std::string> ForType(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || !opbuild::IsIdentifier(text.substr(0, equals)))
    return {"", text};
  return {text.substr(0, equals), text.substr(equals + 1)};
}

opbuild::Request RequestOf(const OpBuildOptions& options, const std::vector<std::string>& flags) {
  if (options.folders.empty() && options.hosts.empty())
    throw std::invalid_argument("DIR is required; see foothill op build --help");
  opbuild::Request request = options.request;
  request.root = ToolkitRoot();
  request.folders.assign(options.folders.begin(), options.folders.end());
  request.listed.hosts.assign(options.hosts.begin(), options.hosts.end());
  request.listed.apis.assign(options.apis.begin(), options.apis.end());
  for (const std::string& kernel : options.kernels) {
    const auto [type, path] = ForType(kernel);
    request.listed.kernels.emplace_back(path);
    if (!type.empty()) request.kernel_of[type] = path;
  }
  for (const std::string& option : options.kernel_options) {
    const auto [type, flag] = ForType(option);
    request.kernel_options.emplace(type.empty() ? "ALL" : type, flag);
  }
  if (!options.host_compiler.empty() && !request.compilers.is_the_only_one)
    request.compilers.host = options.host_compiler;
  if (!options.compiler.empty()) request.compilers.Choose(options.compiler);
  request.is_for_package = !options.package.empty();
  for (const std::string& folder : options.includes)
    request.flags.push_back("-I" + std::filesystem::absolute(folder).native());
  for (const std::string& definition : options.definitions)
    request.flags.push_back("-D" + definition);
  request.flags.insert(request.flags.end(), flags.begin(), flags.end());
  return request;
}

// An editor looks in the folders above a file, and in a build/ in each of them.
void TellEditors(const OpBuildOptions& options, const opbuild::EditorCommands& commands) {
  if (options.for_editor == "none") return;
  if (!options.for_editor.empty()) return opbuild::TellEditor(options.for_editor, commands);
  for (const std::filesystem::path folder : options.folders) {
    std::error_code missing;
    const bool builds_within =
        std::filesystem::equivalent(folder / "build", options.prefix, missing);
    opbuild::TellEditor(builds_within ? folder / "build" : folder, commands);
  }
}

// A package is written over nothing but an earlier one.
void RequirePackageName(const std::filesystem::path& file) {
  if (!file.empty() && file.extension() != ".run")
    throw std::invalid_argument(
        fmt::format("--package is {}; it must end in .run", Quoted(file.native())));
}

void BuildOperators(const OpBuildOptions& options, const std::vector<std::string>& flags) {
  RequireFolderName(options.prefix);
  RequirePackageName(options.package);
  if (!options.package.empty() && options.prefix.empty())
    throw std::invalid_argument("--package needs -o, for a folder to build in");
  const opbuild::Request request = RequestOf(options, flags);
  const std::filesystem::path prefix = options.prefix.empty()
                                           ? toolkit::ToolkitOf(request.root)
                                           : std::filesystem::path(options.prefix);
  const opbuild::Outcome outcome = opbuild::BuildVendor(request, prefix, options.vendor);
  TellEditors(options, outcome.for_editor);
  if (!options.package.empty()) {
    toolkit::WritePackage(request.root, prefix / "opp/vendors" / options.vendor, options.package);
    toolkit::MakeWayForVendors(toolkit::ToolkitOf(request.root));
  }
  for (const std::string& line : outcome.summaries) fmt::print("{}\n", line);
  fmt::print("{}: {}\n", Printable(outcome.file.native()),
             outcome.compiled > 0  ? Counted(outcome.compiled, "file") + " compiled"
             : outcome.has_changed ? "linked again"
                                   : "up to date");
}

void AddProjectOptions(CLI::App& build, OpBuildOptions& options) {
  const auto add = [&](const char* name, std::vector<std::string>& values, const char* help) {
    build.add_option(name, values, help)
        ->allow_extra_args(false)
        ->group("For a project of another shape");
  };
  add("--host", options.hosts, "A file with definitions or tiling functions, or a folder of them");
  add("--kernel", options.kernels, "A kernel's file, as FILE or TYPE=FILE, or a folder of them");
  add("--api", options.apis, "A file with aclnn functions that are written by hand");
  add("--kernel-option", options.kernel_options,
      "TYPE=FLAG or ALL=FLAG: a -D or -I for kernels only");
  add("--compute-unit", options.request.compute_units, "A family of products, such as ascend910b");
}

void AddOpBuild(CLI::App& op, Invocation& invocation) {
  const auto options = std::make_shared<OpBuildOptions>();
  CLI::App* build = op.add_subcommand(
      "build", "Compile registered operators, and generate their aclnn interface");
  build->add_option("DIR", options->folders,
                    "A folder with op_host/, op_kernel/ and perhaps op_api/");
  build->add_option("-o,--prefix", options->prefix,
                    "Where opp/vendors/ goes; the default is Foothill's own tree");
  build->add_option("--vendor", options->vendor, "The folder under opp/vendors/")
      ->capture_default_str();
  build->add_option("--soc", options->request.soc,
                    "The product whose limits hold, unless FOOTHILL_SOC is set");
  build
      ->add_option("--only", options->request.only,
                   "Build this operator, of those that are registered")
      ->allow_extra_args(false);
  build->add_flag("--no-op-api", options->request.ignores_api,
                  "Leave op_api/ out, and generate every aclnn function");
  build->add_option("-I", options->includes, "A folder of headers")->allow_extra_args(false);
  build->add_option("-D", options->definitions, "A macro, as NAME or NAME=VALUE")
      ->allow_extra_args(false);
  build
      ->add_option("-j,--jobs", options->request.jobs,
                   "Compilers at once; the default is one for each CPU")
      ->check(CLI::Range(1, 1024));
  build->add_option("--compiler", options->compiler,
                    "The compiler; else FOOTHILL_CXX, else c++, and Clang for kernels");
  build->add_option("--host-compiler", options->host_compiler, "In place of that c++");
  build->add_option("--compile-commands", options->for_editor,
                    "The folder for compile_commands.json, or none; the default is each DIR");
  build->add_option("--package", options->package,
                    "Also write a .run file that installs the result");
  AddProjectOptions(*build, *options);
  build->footer(
      "Flags after -- go to the compiler.\n\nExample:\n  foothill op build AddCustom -o out -- "
      "-O2");
  build->callback([options, &invocation] { BuildOperators(*options, invocation.passed_on); });
}

void AddOpNew(CLI::App& op) {
  const auto name = std::make_shared<std::string>();
  const auto given = std::make_shared<std::string>();
  CLI::App* create =
      op.add_subcommand("new", "Write a small working operator with its tests, ready to edit");
  create->add_option("NAME", *name, "Such as MyOperator")->required();
  create->add_option("-o,--output", *given, "The new folder; the default is NAME");
  const auto example = std::make_shared<std::string>("elementwise");
  const std::map<std::string, std::string> folders = {
      {"elementwise", "scaled_add"}, {"reduction", "row_sum"}, {"matmul", "matmul_leaky_relu"}};
  create
      ->add_option("--template", *example,
                   "elementwise is z = x + alpha * y; reduction sums each row; matmul is a product "
                   "on the cube unit, and then LeakyRelu")
      ->check(CLI::IsMember(folders))
      ->capture_default_str();
  create->callback([name, given, example, folders] {
    RequireFolderName(*given);
    const std::string& folder = given->empty() ? *name : *given;
    opbuild::WriteNewOperator(*name, ExamplesFolder() / folders.at(*example), folder);
    fmt::print(
        "Wrote {0}. To build and check it, run {0}/run.sh. With pytest installed, pytest {0} tests "
        "it too.\n",
        Printable(folder));
  });
}

}  // namespace

void AddOpCommand(CLI::App& app, Invocation& invocation) {
  CLI::App* op = app.add_subcommand("op", "Build a custom operator, or start a new one");
  op->require_subcommand(1);
  AddOpBuild(*op, invocation);
  AddOpNew(*op);
}

}  // namespace foothill::cli
