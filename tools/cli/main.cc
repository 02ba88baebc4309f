#include <sys/stat.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "base/text.h"
#include "cc/driver.h"
#include "cc/tokens.h"
#include "cli/commands.h"
#include "compress/convert.h"
#include "os/files.h"
#include "os/process.h"
#include "os/signals.h"
#include "toolkit/programs.h"

namespace {

constexpr int kFailure = 1;
constexpr int kMisuse = 2;
constexpr int kCannotRun = 127;  // as in a shell

// Returns how many of the words are ours: all before `--`, or for cc none but its name.
int SplitOff(int argc, char** argv, std::vector<std::string>& passed_on) {
  const std::vector<std::string> words(argv, argv + argc);
  const bool is_cc = argc > 2 && words[1] == "cc" && words[2] != "--help" && words[2] != "-h";
  const bool passes_on =
      argc > 1 && foothill::compiler::IsAmong(words[1], {"check", "profile", "op", "run", "debug"});
  const auto end = is_cc       ? words.begin() + 2
                   : passes_on ? std::ranges::find(words, "--")
                               : words.end();
  passed_on.assign(is_cc || end == words.end() ? end : end + 1, words.end());
  return static_cast<int>(end - words.begin());
}

// Returns nothing unless this program was called by the name of one of Ascend's.
std::optional<int> RunAsAscends(const std::string& name,
                                const std::vector<std::string>& arguments) {
  namespace toolkit = foothill::toolkit;
  if (name == "ccec" || name == "bisheng")
    return foothill::compiler::Compile(foothill::compiler::ReadCommandLine(arguments),
                                       foothill::cli::ToolkitRoot());
  const std::map<std::string, decltype(&toolkit::RunOpc)> programs = {
      {"atc", toolkit::RunAtc},
      {"msopgen", toolkit::RunMsopgen},
      {"npu-smi", toolkit::RunNpuSmi},
      {"op_build", toolkit::RunOpBuild},
      {"opc", toolkit::RunOpc}};
  if (!programs.contains(name)) return std::nullopt;
  programs.at(name)(foothill::cli::ToolkitRoot(), arguments);
  return 0;
}

// `tar -I foothill` runs this command between two streams: with no arguments, or with -d.
bool RunAsFilter(int argc, char** argv) {
  const bool decompresses = argc == 2 && std::string_view(argv[1]) == "-d";
  struct stat input {};
  const bool compresses = argc == 1 && fstat(STDIN_FILENO, &input) == 0 &&
                          S_ISFIFO(input.st_mode) && isatty(STDOUT_FILENO) == 0;
  if (!compresses && !decompresses) return false;
  foothill::files::Conversion streams;
  streams.input = streams.output = "-";
  (compresses ? foothill::files::Compress : foothill::files::Decompress)(streams);
  return true;
}

int RunAsFoothill(int argc, char** argv) {
  if (RunAsFilter(argc, argv)) return 0;
  CLI::App app("Ascend's operator stack, for machines without an Ascend NPU.", "foothill");
  app.set_version_flag("--version", "foothill " FOOTHILL_VERSION);
  app.require_subcommand(0, 1);
  app.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
    return foothill::Printable(error.what()) + "\nRun with --help for more information.\n";
  });
  foothill::cli::Invocation invocation;
  foothill::cli::AddInfoCommand(app);
  foothill::cli::AddExamplesCommand(app);
  foothill::cli::AddAccuracyCommand(app, invocation);
  foothill::cli::AddCompressCommand(app);
  foothill::cli::AddDecompressCommand(app);
  foothill::cli::AddVerifyCommand(app, invocation);
  foothill::cli::AddInspectCommand(app);
  foothill::cli::AddCcCommand(app, invocation);
  foothill::cli::AddOpCommand(app, invocation);
  foothill::cli::AddEnvironmentCommands(app, invocation);
  foothill::cli::AddCheckCommand(app, invocation);
  foothill::cli::AddProfileCommand(app, invocation);
  try {
    app.parse(SplitOff(argc, argv, invocation.passed_on), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kMisuse;
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return kMisuse;
  }
  return invocation.status;
}

int Run(int argc, char** argv) {
  std::optional<int> status =
      RunAsAscends(std::filesystem::path(argv[0]).filename(), {argv + 1, argv + argc});
  if (!status) status = RunAsFoothill(argc, argv);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw std::runtime_error("cannot write to standard output");
  foothill::StallIfEnding();
  return *status;
}

int Complain(std::string_view message, int status) {
  foothill::StallIfEnding();
  std::fputs("foothill: ", stderr);
  for (const std::string& line : foothill::Split(message, '\n'))
    std::fprintf(stderr, "%s\n", foothill::Printable(line).c_str());
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    foothill::FillClosedStreams();
    foothill::EndCleanlyOnSignals();
    return Run(argc, argv);
  } catch (const std::invalid_argument& error) {
    return Complain(error.what(), kMisuse);
  } catch (const foothill::CannotRun& error) {
    return Complain(error.what(), kCannotRun);
  } catch (const std::filesystem::filesystem_error& error) {
    const std::filesystem::path& path = error.path2().empty() ? error.path1() : error.path2();
    return Complain(path.empty() ? error.what()
                                 : foothill::Quoted(path.native()) + ": " + error.code().message(),
                    kFailure);
  } catch (const std::exception& error) {
    return Complain(error.what(), kFailure);
  }
}
