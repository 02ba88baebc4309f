#include "cli/base_option.h"
#include "cli/commands.h"
#include "compress/convert.h"

namespace foothill::cli {

void AddVerifyCommand(CLI::App& app, Invocation& invocation) {
  const auto input = std::make_shared<std::string>();
  CLI::App* command =
      app.add_subcommand("verify", "Decode an archive and check every byte, writing nothing");
  command->add_option("IN", *input, "An archive or a folder of them; - for standard input")
      ->required();
  const auto bases = std::make_shared<std::vector<std::string>>();
  AddBaseOption(*command, *bases);
  command->footer("Example:\n  foothill verify model.safetensors.fh && rm model.safetensors");
  command->callback(
      [input, bases, &invocation] { invocation.status = files::Verify(*input, *bases) ? 0 : 1; });
}

}  // namespace foothill::cli
