#include "cc/driver.h"
#include "cli/commands.h"

namespace foothill::cli {

void AddCcCommand(CLI::App& app, Invocation& invocation) {
  app.add_subcommand("cc", "Compile Ascend C, in .cpp and .asc files, for the virtual AI core")
      ->footer(
          "foothill cc [compiler flags] FILE... -o OUT\n\n"
          "It takes the C++ compiler's flags, starting from -std=gnu++17 -g, and these:\n"
          "  --soc NAME             the product whose limits hold, unless FOOTHILL_SOC is set\n"
          "  --compiler PATH        the compiler; else FOOTHILL_CXX, else Clang and then c++\n"
          "  --host-compiler PATH   in place of that c++\n"
          "  --cache DIR            when linking, keep the objects in DIR, and reuse them\n"
          "  --launch-headers FILE  compile nothing; write the kernels' aclrtlaunch_ declarations\n"
          "                         to FILE, and an aclrtlaunch_NAME.h for each beside it\n\n"
          "Example:\n  foothill cc examples/kernels/sigmoid.asc -o sigmoid && ./sigmoid")
      ->callback([&invocation] {
        if (invocation.passed_on.empty())
          throw std::invalid_argument("cc needs a file; see foothill cc --help");
        invocation.status =
            compiler::Compile(compiler::ReadCommandLine(invocation.passed_on), ToolkitRoot());
      });
}

}  // namespace foothill::cli
