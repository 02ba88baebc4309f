#include "cli/base_option.h"
#include "cli/commands.h"
#include "compress/convert.h"

namespace foothill::cli {

void AddCompressCommand(CLI::App& app) {
  const auto conversion = std::make_shared<files::Conversion>();
  CLI::App* command = app.add_subcommand(
      "compress", "Shrink a model file, any other file, or a folder, losslessly");
  command
      ->add_option("IN", conversion->input,
                   "A file or a folder, which is left as it is; - for standard input")
      ->required();
  command->add_option("-o,--output", conversion->output, "Else IN.fh; - for standard output")
      ->type_name("OUT");
  command->add_flag("-f,--force", conversion->force, "Replace the output if it exists");
  command->add_option("--dtype", conversion->dtype, "Take IN as raw bf16, fp16, fp32, fp64 or fp8")
      ->type_name("TYPE");
  AddBaseOption(*command, conversion->bases);
  command->footer(
      "Examples:\n  foothill compress model.safetensors\n  foothill compress --dtype bf16 - < "
      "weights.raw > weights.fh");
  command->callback([conversion] { files::Compress(*conversion); });
}

}  // namespace foothill::cli
