#include "cc/driver.h"

#include <fmt/format.h>

#include <sstream>

#include "cc/chevrons.h"
#include "cc/entries.h"
#include "os/files.h"
#include "os/process.h"

namespace foothill::compiler {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;

void Append(Command& command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
}

// The headers that a program includes by kernel only lead to `file`, so a build system that knows
// that one name sees every change.
void WriteLaunchHeaders(const fs::path& file, const std::vector<Stub>& stubs) {
  const fs::path folder = fs::absolute(file).parent_path();
  fs::create_directories(folder);
  std::string text =
      "// Written by foothill cc.\n#pragma once\n\n#include \"ascendc/kernel/launch_stub.h\"\n\n";
  for (const Stub& stub : stubs) {
    text += stub.declaration + '\n';
    UpdateFile(folder / fmt::format("aclrtlaunch_{}.h", stub.kernel),
               fmt::format("#include \"{}\"\n", file.filename().native()));
  }
  UpdateFile(file, text);
}

class Driver {
 public:
  Driver(const CommandLine& line, fs::path root) : line_(line), root_(std::move(root)) {
    for (const Argument& argument : line.arguments) {
      if (argument.role != Argument::Role::kSource) continue;
      // Its stem is the source's, as the compiler names its own outputs by that.
      const fs::path folder = scratch_.path() / std::to_string(sources_.size());
      fs::create_directory(folder);
      sources_.push_back(
          {argument.words[0],
           folder / fs::path(argument.words[0]).filename().replace_extension(".ii")});
    }
    fs::create_directory(Headers());
  }

  int Run() {
    if (line_.only_preprocesses) return RunTool(LastStep());
    // A source may include the launch header of a kernel that has not been seen yet.
    std::vector<Source*> failed;
    for (Source& source : sources_) {
      if (source.path != "-" && Prepare(source, true) == 0) continue;
      failed.push_back(&source);
      if (source.path != "-" && StandInForLaunchHeaders(source)) Prepare(source, true);
    }
    fs::remove_all(Headers());
    WriteLaunchHeaders(Headers() / "foothill_launches.h", Stubs());
    for (Source* source : failed) {
      if (const int status = Prepare(*source, false); status != 0) return status;
    }
    if (line_.launch_headers.empty()) return RunTool(LastStep());
    WriteLaunchHeaders(line_.launch_headers, Stubs());
    return 0;
  }

 private:
  struct Source {
    std::string path;
    fs::path preprocessed;
    bool is_rewritten = false;
    std::vector<Stub> stubs{};
    std::string warnings{};  // of the preprocessor
  };

  fs::path Headers() const { return scratch_.path() / "launch"; }

  std::vector<Stub> Stubs() const {
    std::vector<Stub> all;
    for (const Source& source : sources_)
      all.insert(all.end(), source.stubs.begin(), source.stubs.end());
    return all;
  }

  // The user's own flags come later, and so count over these. Kernels have `#pragma unroll`.
  Command Start() const { return {line_.compiler, "-std=gnu++17", "-g", "-Wno-unknown-pragmas"}; }

  Command Includes() const {
    return {"-I", root_ / "include", "-I", root_ / "include/ascendc", "-I", Headers()};
  }

  Command Preprocessor(const Source& source, const Command& more) const {
    Command command = Start();
    for (const Argument& argument : line_.arguments) {
      if (argument.role == Argument::Role::kFlag) Append(command, argument.words);
    }
    Append(command, Includes());
    Append(command, more);
    Append(command, {fmt::format("-D__global__={}", kEntryMark), "-x", "c++", source.path});
    return command;
  }

  // With the names that the compiler would choose, if it were not writing to a scratch file.
  Command DependencyFlags(const Source& source) const {
    Command flags;
    for (const Argument& argument : line_.arguments) {
      if (argument.role == Argument::Role::kDependencies) Append(flags, argument.words);
    }
    if (flags.empty()) return flags;
    fs::path target = line_.output.empty()
                          ? fs::path(source.path).filename().replace_extension(".o")
                          : fs::path(line_.output);
    if (!line_.Has("-MT") && !line_.Has("-MQ")) Append(flags, {"-MQ", target});
    if (!line_.Has("-MF")) Append(flags, {"-MF", target.replace_extension(".d")});
    return flags;
  }

  int Prepare(Source& source, bool quietly, bool with_header = false) {
    Command more = DependencyFlags(source);
    Append(more, {"-E", "-o", source.preprocessed});
    if (with_header) Append(more, {"-include", "ascendc/kernel_operator.h"});
    const fs::path messages = scratch_.path() / "messages";
    if (const int status = RunTool(Preprocessor(source, more), {.errors = quietly ? messages : ""});
        status != 0)
      return status;
    source.warnings = quietly ? ReadFile(messages) : "";
    const std::string text = ReadFile(source.preprocessed);
    is_clang_ = text.substr(0, 4096).find("\"<command line>\"") != std::string::npos;
    Tokens tokens(text);
    source.stubs = AddStubs(tokens);
    RewriteChevrons(tokens);
    // Ascend's compiler knows entries and launches without any header.
    if (tokens.IsEdited() && !with_header && source.path != "-" &&
        text.find("kFoothillSoc") == std::string::npos) {
      return Prepare(source, quietly, true);
    }
    source.is_rewritten = tokens.IsEdited() || source.path == "-";
    if (source.is_rewritten) UpdateFile(source.preprocessed, tokens.Edited());
    return 0;
  }

  // False if it lacks none.
  bool StandInForLaunchHeaders(const Source& source) const {
    const fs::path list = scratch_.path() / "includes";
    if (RunTool(Preprocessor(source, {"-M", "-MG", "-MF", list}), {.errors = "/dev/null"}) != 0)
      return false;
    bool lacks_one = false;
    std::istringstream words(ReadFile(list));
    for (std::string word; words >> word;) {
      if (!word.starts_with("aclrtlaunch_") || word.find('/') != std::string::npos) continue;
      UpdateFile(Headers() / word, "");
      lacks_one = true;
    }
    return lacks_one;
  }

  // A source that needed no rewriting is compiled as it is, which keeps its diagnostics whole.
  Command LastStep() const {
    Command command = Start();
    auto source = sources_.begin();
    for (const Argument& argument : line_.arguments) {
      if (argument.role != Argument::Role::kSource) {
        Append(command, argument.words);
        continue;
      }
      Append(command, source->is_rewritten ? Command{source->preprocessed}
                                           : Command{"-x", "c++", source->path, "-x", "none"});
      if (source->is_rewritten) std::fputs(source->warnings.c_str(), stderr);
      ++source;
    }
    if (command.back() == "none") command.resize(command.size() - 2);
    Append(command, Includes());
    // These warnings would now be false, as comments and macros are gone.
    if (std::ranges::any_of(sources_, &Source::is_rewritten)) {
      Append(command,
             is_clang_
                 ? Command{"-Qunused-arguments", "-Wno-parentheses-equality", "-Wno-unused-value"}
                 : Command{"-Wno-implicit-fallthrough", "-Wno-misleading-indentation",
                           "-Wno-tautological-compare"});
    }
    if (line_.links)
      Append(command, {"-L", root_ / "lib64", "-Xlinker", "-rpath", "-Xlinker", root_ / "lib64",
                       "-lfoothill"});
    return command;
  }

  const CommandLine& line_;
  const fs::path root_;
  const ScratchFolder scratch_;
  std::vector<Source> sources_;
  bool is_clang_ = false;
};

}  // namespace

int Compile(const CommandLine& line, const fs::path& root) {
  const bool has_input = std::ranges::any_of(line.arguments, [](const Argument& argument) {
    return argument.role == Argument::Role::kSource || !argument.words[0].starts_with('-');
  });
  if (has_input) return Driver(line, root).Run();
  Command query = {line.compiler};  // such as --version
  for (const Argument& argument : line.arguments) Append(query, argument.words);
  return RunTool(query);
}

}  // namespace foothill::compiler
