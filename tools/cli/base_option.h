#pragma once

#include <CLI/CLI.hpp>

namespace foothill::cli {

inline void AddBaseOption(CLI::App& command, std::vector<std::string>& bases) {
  command
      .add_option(
          "--base", bases,
          "The model that only the differences are stored from: a file, a folder, or an archive of "
          "either. If that has a base too, give the option again")
      ->type_name("B")
      ->allow_extra_args(false);
}

}  // namespace foothill::cli
