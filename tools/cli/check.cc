#include "check/check.h"
#include "cli/commands.h"
#include "cli/reports.h"

namespace foothill::cli {

void AddCheckCommand(CLI::App& app, Invocation& invocation) {
  const auto options = std::make_shared<watch::CheckOptions>();
  CLI::App* command = app.add_subcommand(
      "check", "Run a program with every check on, the host's too; exit 1 on any error");
  command->add_option("--json", options->json_path, "Also write the findings to this file")
      ->type_name("FILE");
  command
      ->add_option("--off", options->off,
                   "Turn a kind off, everywhere or at one line: " + CheckNames())
      ->type_name("KIND[@FILE:LINE],...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command->add_flag(
      "--strict", options->is_strict,
      "Take kernels as built with no automatic synchronisation, and fail on warnings");
  command->allow_extras()->footer(
      "foothill check [OPTIONS] -- PROGRAM ARGS...\n\nExample:\n  foothill check --off "
      "leak,gm-bounds@sigmoid.asc:31 -- "
      "./sigmoid");
  command->callback([command, options, &invocation] {
    PrepareReports(InputsOfProgram(ProgramOf(*command, invocation)), {&options->json_path});
    invocation.status = watch::Check(ProgramOf(*command, invocation), *options);
  });
}

}  // namespace foothill::cli
