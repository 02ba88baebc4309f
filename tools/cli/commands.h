// Each subcommand adds itself to the command line, with a callback that throws on failure.
#pragma once

#include <CLI/App.hpp>
#include <filesystem>
#include <string>
#include <vector>

namespace foothill::cli {

struct Invocation {
  std::vector<std::string> passed_on;  // words that are another program's, which CLI11 never sees
  int status = 0;
};

// The program that a subcommand is to run.
inline const std::vector<std::string>& ProgramOf(const CLI::App& command,
                                                 const Invocation& invocation) {
  if (invocation.passed_on.empty() || !command.remaining().empty()) {
    throw std::invalid_argument("usage: foothill " + command.get_name() +
                                " [OPTIONS] -- PROGRAM ARGS...; --help lists the options");
  }
  return invocation.passed_on;
}

// The tree that this program lies in.
inline std::filesystem::path ToolkitRoot() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
}

inline std::filesystem::path ExamplesFolder() { return ToolkitRoot() / "share/foothill/examples"; }

inline void RequireFolderName(const std::string& output) {
  if (output == "-") throw std::invalid_argument("a folder cannot go to standard output");
}

void AddExamplesCommand(CLI::App& app);
void AddInfoCommand(CLI::App& app);
void AddAccuracyCommand(CLI::App& app, Invocation& invocation);
void AddCompressCommand(CLI::App& app);
void AddDecompressCommand(CLI::App& app);
void AddVerifyCommand(CLI::App& app, Invocation& invocation);
void AddInspectCommand(CLI::App& app);
void AddCcCommand(CLI::App& app, Invocation& invocation);
void AddOpCommand(CLI::App& app, Invocation& invocation);
void AddEnvironmentCommands(CLI::App& app, Invocation& invocation);
void AddCheckCommand(CLI::App& app, Invocation& invocation);
void AddProfileCommand(CLI::App& app, Invocation& invocation);

}  // namespace foothill::cli
