#include "cli/commands.h"
#include "compress/convert.h"

namespace foothill::cli {

void AddVerifyCommand(CLI::App& app, Invocation& invocation) {
  const auto input = std::make_shared<std::string>();
  CLI::App* command =
      app.add_subcommand("verify", "Decode an archive and check every byte, writing nothing");
  command->add_option("IN", *input, "An archive or a folder of them; - for standard input")
      ->required();
  command->footer("Example:\n  foothill verify model.safetensors.fh && rm model.safetensors");
  command->callback([input, &invocation] { invocation.status = files::Verify(*input) ? 0 : 1; });
}

}  // namespace foothill::cli
