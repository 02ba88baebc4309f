#include <CLI/CLI.hpp>
#include <cstdio>

#include "cli/commands.h"

namespace {

constexpr int kFailure = 1;
constexpr int kMisuse = 2;

int Run(int argc, char** argv) {
  CLI::App app("Ascend's operator stack, for machines without an Ascend NPU.", "foothill");
  app.set_version_flag("--version", "foothill " FOOTHILL_VERSION);
  app.require_subcommand(0, 1);
  foothill::cli::AddInfoCommand(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kMisuse;
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return kMisuse;
  }
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return Run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "foothill: %s\n", error.what());
    return kFailure;
  }
}
