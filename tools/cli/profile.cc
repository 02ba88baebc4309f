#include "check/profile.h"
#include "cli/commands.h"
#include "cli/reports.h"

namespace foothill::cli {

void AddProfileCommand(CLI::App& app, Invocation& invocation) {
  const auto options = std::make_shared<watch::ProfileOptions>();
  CLI::App* command = app.add_subcommand(
      "profile", "Run a program, and show each kernel's estimated time, memory and busiest lines");
  command
      ->add_option("--json", options->json_path, "Also write the counts and estimates to this file")
      ->type_name("FILE");
  command
      ->add_option("--trace", options->trace_path,
                   "Also write the pipes' estimated timeline, for Perfetto")
      ->type_name("FILE");
  command->allow_extras()->footer(
      "foothill profile [OPTIONS] -- PROGRAM ARGS...\n\nExample:\n  foothill profile -- ./sigmoid");
  command->callback([command, options, &invocation] {
    PrepareReports(InputsOfProgram(ProgramOf(*command, invocation)),
                   {&options->json_path, &options->trace_path});
    invocation.status = watch::Profile(ProgramOf(*command, invocation), *options);
  });
}

}  // namespace foothill::cli
