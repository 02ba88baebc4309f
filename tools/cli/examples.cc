#include <fmt/format.h>

#include "base/text.h"
#include "cli/commands.h"
#include "opbuild/scaffold.h"

namespace foothill::cli {

void AddExamplesCommand(CLI::App& app) {
  const auto folder = std::make_shared<std::string>("examples");
  CLI::App* command =
      app.add_subcommand("examples", "Copy the example programs and kernels to a new folder");
  command->add_option("DIR", *folder, "The new folder")->capture_default_str();
  command->footer(
      "Example:\n  foothill examples && foothill cc examples/kernels/sigmoid.asc -o sigmoid");
  command->callback([folder] {
    RequireFolderName(*folder);
    opbuild::CopyExamples(ExamplesFolder(), *folder);
    fmt::print("Copied the examples to {}\n", Printable(*folder));
  });
}

}  // namespace foothill::cli
