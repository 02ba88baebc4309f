// Each subcommand adds itself to the command line, with a callback that throws on failure.
#pragma once

#include <CLI/App.hpp>

namespace foothill::cli {

void AddInfoCommand(CLI::App& app);

}  // namespace foothill::cli
