#include "compress/inspect.h"

#include "cli/base_option.h"
#include "cli/commands.h"

namespace foothill::cli {

void AddInspectCommand(CLI::App& app) {
  const auto input = std::make_shared<std::string>();
  CLI::App* command = app.add_subcommand(
      "inspect", "List an archive's tensors, with their sizes, modes and exponents");
  command->add_option("IN", *input, "An archive or a folder of them; - for standard input")
      ->required();
  const CLI::Option* json = command->add_flag("--json")->description("Print JSON");
  const auto bases = std::make_shared<std::vector<std::string>>();
  AddBaseOption(*command, *bases);
  command->footer("Example:\n  foothill inspect model.safetensors.fh");
  command->callback([input, json, bases] { files::Inspect(*input, json->count() > 0, *bases); });
}

}  // namespace foothill::cli
