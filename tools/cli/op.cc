#include <fmt/format.h>

#include "base/text.h"
#include "cc/command_line.h"
#include "cli/commands.h"
#include "opbuild/build.h"
#include "opbuild/scaffold.h"

namespace foothill::cli {
namespace {

struct OpBuildOptions {
  opbuild::Request request{{}, {}, compiler::DefaultCompiler()};
  std::vector<std::string> folders, includes, definitions;
  std::string prefix;
  std::string vendor = "customize";
};

void RequireFolderName(const std::string& output) {
  if (output == "-") throw std::invalid_argument("a folder cannot go to standard output");
}

void BuildOperators(OpBuildOptions& options, const std::vector<std::string>& flags) {
  RequireFolderName(options.prefix);
  opbuild::Request& request = options.request;
  request.root = ToolkitRoot();
  request.folders.assign(options.folders.begin(), options.folders.end());
  for (const std::string& folder : options.includes)
    request.flags.push_back("-I" + std::filesystem::absolute(folder).native());
  for (const std::string& definition : options.definitions)
    request.flags.push_back("-D" + definition);
  request.flags.insert(request.flags.end(), flags.begin(), flags.end());
  const opbuild::Outcome outcome = opbuild::BuildVendor(
      request, options.prefix.empty() ? request.root : std::filesystem::path(options.prefix),
      options.vendor);
  for (const std::string& line : outcome.summaries) fmt::print("{}\n", line);
  fmt::print("{}: {}\n", Printable(outcome.file.native()),
             outcome.compiled > 0  ? Counted(outcome.compiled, "file") + " compiled"
             : outcome.has_changed ? "linked again"
                                   : "up to date");
}

void AddOpBuild(CLI::App& op, Invocation& invocation) {
  const auto options = std::make_shared<OpBuildOptions>();
  CLI::App* build = op.add_subcommand(
      "build", "Compile registered operators, and generate their aclnn interface");
  build
      ->add_option("DIR", options->folders,
                   "A folder with op_host/, op_kernel/ and perhaps op_api/")
      ->required();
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
  build->add_option("--compiler", options->request.compiler,
                    "The compiler; else FOOTHILL_CXX, else c++");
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
  create->callback([name, given] {
    RequireFolderName(*given);
    const std::string& folder = given->empty() ? *name : *given;
    opbuild::WriteNewOperator(*name, ToolkitRoot() / "share/foothill/scaled_add", folder);
    fmt::print("Wrote {0}. To build and check it, run {0}/run.sh, or pytest {0}\n",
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
