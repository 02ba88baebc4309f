#include "cli/base_option.h"
#include "cli/commands.h"
#include "compress/convert.h"

namespace foothill::cli {

void AddDecompressCommand(CLI::App& app) {
  const auto conversion = std::make_shared<files::Conversion>();
  CLI::App* command = app.add_subcommand("decompress", "Restore a file or a folder, byte for byte");
  command
      ->add_option("IN", conversion->input, "An archive or a folder of them; - for standard input")
      ->required();
  command
      ->add_option("-o,--output", conversion->output, "Else IN without .fh; - for standard output")
      ->type_name("OUT");
  command->add_flag("-f,--force", conversion->force, "Replace the output if it exists");
  command
      ->add_option_function<std::string>(
          "--tensor", [conversion](const std::string& name) { conversion->tensor = name; },
          "Only this tensor's bytes, without reading the rest")
      ->type_name("NAME");
  AddBaseOption(*command, conversion->bases);
  command->footer(
      "Examples:\n  foothill decompress model.safetensors.fh\n  foothill decompress "
      "model.safetensors.fh --tensor lm_head.weight -o head.raw");
  command->callback([conversion] { files::Decompress(*conversion); });
}

}  // namespace foothill::cli
