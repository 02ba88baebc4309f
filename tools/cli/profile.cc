#include "check/profile.h"
#include "cli/commands.h"
#include "cli/reports.h"

namespace foothill::cli {

void AddProfileCommand(CLI::App& app, Invocation& invocation) {
  const auto json_path = std::make_shared<std::string>();
  CLI::App* command = app.add_subcommand(
      "profile", "Run a program, and show each kernel's UB, work per block and busiest lines");
  command->add_option("--json", *json_path, "Also write the counts to this file")
      ->type_name("FILE");
  command->allow_extras()->footer(
      "foothill profile [OPTIONS] -- PROGRAM ARGS...\n\nExample:\n  foothill profile -- ./sigmoid");
  command->callback([command, json_path, &invocation] {
    PrepareReports(InputsOfProgram(ProgramOf(*command, invocation)), {json_path.get()});
    invocation.status = watch::Profile(ProgramOf(*command, invocation), *json_path);
  });
}

}  // namespace foothill::cli
