// foothill env, run and debug, which give a shell or a program the toolkit's environment.
#include <fmt/format.h>

#include <cstdlib>

#include "base/text.h"
#include "cli/commands.h"
#include "os/process.h"
#include "toolkit/tree.h"

namespace foothill::cli {
namespace {

void PrintEnvironment() {
  for (const auto& [name, value] : toolkit::EnvironmentOf(ToolkitRoot()))
    fmt::print("export {}={}\n", name, toolkit::ShellWord(value));
}

int RunInEnvironment(const std::vector<std::string>& command) {
  for (const auto& [name, value] : toolkit::EnvironmentOf(ToolkitRoot()))
    setenv(name.c_str(), value.c_str(), 1);
  return RunProgram(command);
}

int Debug(const std::vector<std::string>& commands, const std::vector<std::string>& program) {
  std::vector<std::string> words = {"gdb", "-quiet", "-ix",
                                    ToolkitRoot() / "share/foothill/gdb_printers.py"};
  for (const std::string& command : commands) words.insert(words.end(), {"-ex", command});
  words.emplace_back("--args");
  words.insert(words.end(), program.begin(), program.end());
  return RunProgram(words);
}

}  // namespace

void AddEnvironmentCommands(CLI::App& app, Invocation& invocation) {
  app.add_subcommand("env",
                     "Print the variables that make Foothill the Ascend toolkit, for a shell")
      ->footer("Example:\n  eval \"$(foothill env)\"")
      ->callback(PrintEnvironment);

  CLI::App* run = app.add_subcommand("run", "Run a command with Foothill as the Ascend toolkit");
  run->allow_extras()->footer(
      "foothill run -- COMMAND ARGS...\n\nExample:\n  foothill run -- bash build.sh");
  run->callback(
      [run, &invocation] { invocation.status = RunInEnvironment(ProgramOf(*run, invocation)); });

  const auto commands = std::make_shared<std::vector<std::string>>();
  CLI::App* debug =
      app.add_subcommand("debug", "Run a program under gdb, which then prints tensors' values");
  debug->add_option("-e,--execute", *commands, "A command for gdb to start with")
      ->allow_extra_args(false);
  debug->allow_extras()->footer(
      "foothill debug [OPTIONS] -- PROGRAM ARGS...\n\nExample:\n  foothill debug -e 'break "
      "sigmoid.asc:30' -e run -- ./sigmoid");
  debug->callback([debug, commands, &invocation] {
    invocation.status = Debug(*commands, ProgramOf(*debug, invocation));
  });
}

}  // namespace foothill::cli
