#include "cc/driver.h"

#include <fmt/format.h>

#include <fstream>
#include <utility>

#include "base/text.h"
#include "cc/chevrons.h"
#include "cc/core_marks.h"
#include "cc/dialect.h"
#include "cc/launch_headers.h"
#include "cc/named_files.h"
#include "cc/object_keys.h"
#include "os/input_file.h"
#include "os/inputs.h"
#include "os/process.h"

namespace foothill::compiler {
namespace {

namespace fs = std::filesystem;

void Append(Words& command, const Words& more) { command = std::move(command) + more; }

// An earlier build's object or program cannot be a header, which saves listing the headers.
bool MayBeHeader(const fs::path& file) {
  std::error_code unreadable;
  if (file == "-")
    return fs::is_regular_file("/dev/stdout", unreadable) && !fs::is_empty("/dev/stdout");
  if (!fs::is_regular_file(fs::weakly_canonical(file, unreadable), unreadable)) return false;
  std::string start(4, '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start != "\177ELF";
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
    if (std::ranges::count(sources_, "-", &Source::path) != 0) KeepStandardInput();
  }

  int Run() {
    for (const std::string& input : InputsOf(line_)) inputs_.Add(input);
    for (const char* own : {"bin/foothill", "lib64/libfoothill.so"}) inputs_.Add(root_ / own);
    for (const std::string& output : OutputsOf(line_)) {
      if (const int status = Guard(output); status != 0) return status;
    }
    if (line_.only_preprocesses) return RunTool(LastStep(), {.input = standard_input_});
    if (!MayTryTwice()) return RunSteps();
    return TryCompilers(line_.compilers, WordsOf(Argument::Role::kFlag), [&](const Attempt& next) {
      attempt_ = next;
      is_clang_ = false;
      return RunSteps();
    });
  }

 private:
  struct Source {
    std::string path;
    fs::path preprocessed;
    bool is_ascend_c = false;
    bool is_rewritten = false;
    std::vector<Stub> stubs{};
    std::string warnings{};  // of the preprocessor
    fs::path cached_object{};
  };

  // A pipe gives its text only once, and what went to standard output cannot be taken back.
  bool MayTryTwice() const {
    return !sources_.empty() && line_.output != "-" && !IsWrittenInPlace(line_.output) &&
           std::ranges::none_of(sources_,
                                [](const Source& each) { return fs::is_other(each.path); });
  }

  int RunSteps() {
    fs::remove_all(Headers());
    fs::create_directory(Headers());
    for (Source& source : sources_) source = {source.path, source.preprocessed};
    int status = PrepareAll();
    if (status == 0 && attempt_.is_only_for_kernels &&
        std::ranges::none_of(sources_, &Source::is_ascend_c))
      status = kHasNoKernel;
    if (status == 0) status = line_.launch_headers.empty() ? Build() : PublishLaunchHeaders();
    ForgetScratchHeaders();
    return status;
  }

  // The compiler reads it more than once.
  void KeepStandardInput() {
    InputFile input("-");
    std::string text;
    std::vector<char> part(1 << 16);
    while (const size_t size = input.Read(part.data(), part.size())) text.append(part.data(), size);
    standard_input_ = scratch_.path() / "input";
    WriteFile(standard_input_, text);
  }

  // Throws if the output is an input. Fails if the preprocessor cannot say which those are.
  int Guard(const fs::path& output) {
    inputs_.RefuseAsOutput(output);
    if (!MayBeHeader(output) || std::exchange(knows_headers_, true)) return 0;
    for (const Source& source : sources_) {
      if (source.path != "-" && fs::is_other(source.path)) continue;  // A pipe is read only once.
      const std::optional<Words> headers = HeadersOf(source);
      if (!headers) return std::fputs(ReadFile(Messages()).c_str(), stderr), 1;
      for (const std::string& header : *headers) inputs_.Add(header);
    }
    inputs_.RefuseAsOutput(output);
    return 0;
  }

  int PrepareAll() {
    // A source may include the launch header of a kernel that has not been seen yet.
    std::vector<Source*> failed;
    for (Source& source : sources_) {
      if (Prepare(source, true) == 0) continue;
      failed.push_back(&source);
      if (StandInForLaunchHeaders(source)) Prepare(source, true);
    }
    fs::remove_all(Headers());
    WriteScratchHeaders();
    for (Source* source : failed) {
      if (const int status = Prepare(*source, false); status != 0) return status;
    }
    return 0;
  }

  // The directive keeps the scratch folder's name out of messages and debug information.
  void WriteScratchHeaders() const {
    std::vector<LaunchHeader> headers = LaunchHeadersOf(Headers() / "foothill_launches.h", Stubs());
    for (LaunchHeader& header : headers)
      header.text.insert(0, fmt::format("#line 1 \"{}\"\n", header.file.filename().native()));
    WriteLaunchHeaders(headers);
  }

  int PublishLaunchHeaders() {
    const std::vector<LaunchHeader> headers = LaunchHeadersOf(line_.launch_headers, Stubs());
    for (const LaunchHeader& header : headers) {
      if (const int status = header.WasWrittenBefore() ? 0 : Guard(header.file); status != 0)
        return status;
    }
    WriteLaunchHeaders(headers);
    return 0;
  }

  int Build() {
    if (line_.links && !line_.cache.empty()) {
      if (const int status = CompileIntoCache(); status != 0) return status;
    }
    return RunTool(LastStep(), {.input = standard_input_});
  }

  int CompileIntoCache() {
    const Words compile =
        Start() + WordsOf(Argument::Role::kFlag) + attempt_.flags + FlagsForPreprocessed();
    const ObjectKeys keys(compile);
    // Each output has its own folder, so pruning touches no other build and no file of the user's.
    const fs::path cache =
        fs::path(line_.cache) /
        Digest(fs::absolute(line_.output.empty() ? "a.out" : line_.output).native());
    MakeFolder(cache);
    std::set<fs::path> used;
    for (Source& source : sources_) {
      const std::string text = Replaced(ReadFile(source.preprocessed), Headers().native(), "");
      source.cached_object = *used.insert(cache / (keys.For(text) + ".o")).first;
      if (keys.Cover(text) && fs::exists(source.cached_object)) continue;
      std::fputs(source.warnings.c_str(), stderr);
      const UnfinishedPath object(source.cached_object);
      const int status = RunTool(compile + Words{"-c", source.preprocessed, "-o", object.path()});
      if (status != 0) return status;
      Rename(object.path(), source.cached_object, true);
    }
    PruneCache(cache, used);
    return 0;
  }

  // The scratch folder's headers will be gone, and make would stop for want of them.
  void ForgetScratchHeaders() const {
    if (!line_.Has("-MD") && !line_.Has("-MMD")) return;
    for (const Source& source : sources_) {
      const fs::path file = DependencyFileOf(line_, source.path);
      if (IsWrittenInPlace(file) || !fs::is_regular_file(file)) continue;
      std::string rule = ReadFile(file);
      for (size_t at = 0; (at = rule.find(Headers().native(), at)) != std::string::npos;)
        rule.erase(at, rule.find_first_of(" \n", at) - at);
      UpdateFile(file, rule);
    }
  }

  fs::path Messages() const { return scratch_.path() / "messages"; }
  fs::path Headers() const { return scratch_.path() / "launch"; }

  std::vector<Stub> Stubs() const {
    std::vector<Stub> all;
    for (const Source& source : sources_)
      all.insert(all.end(), source.stubs.begin(), source.stubs.end());
    return all;
  }

  // The user's own flags come later, and so count over these. Kernels have `#pragma unroll`.
  Words Start() const {
    return Words{attempt_.compiler, "-std=gnu++17", "-g", "-Wno-unknown-pragmas"} +
           (line_.is_for_torch_npu ? Words{"-I", root_ / "include/before_torch_npu"} : Words{}) +
           (is_clang_ ? StartOfClang() : Words{});
  }

  Words Includes() const {
    return {"-I", root_ / "include", "-I", root_ / "include/ascendc", "-I", Headers()};
  }

  Words WordsOf(Argument::Role role) const {
    Words words;
    for (const Argument& argument : line_.arguments) {
      if (argument.role == role) Append(words, argument.words);
    }
    return words;
  }

  int Preprocess(const Source& source, const Words& flags, const Words& more, bool quietly) const {
    return RunTool(Start() + flags + attempt_.flags + Includes() + more +
                       Words{fmt::format("-D__global__={}", kEntryMark), "-x", "c++", source.path},
                   {.errors = quietly ? Messages() : "", .input = standard_input_});
  }

  // With the names that the compiler would choose, if it were not writing to a scratch file.
  Words DependencyFlags(const Source& source) const {
    Words flags = WordsOf(Argument::Role::kDependencies);
    if (flags.empty()) return flags;
    const fs::path target = line_.output.empty()
                                ? fs::path(source.path).filename().replace_extension(".o")
                                : fs::path(line_.output);
    if (!line_.Has("-MT") && !line_.Has("-MQ")) Append(flags, {"-MQ", target});
    if (!line_.Has("-MF")) Append(flags, {"-MF", DependencyFileOf(line_, source.path)});
    return flags;
  }

  int Prepare(Source& source, bool quietly, bool with_header = false) {
    Words more = DependencyFlags(source);
    Append(more, {kMarkFunctionsFlag, "-E", "-o", source.preprocessed});
    if (with_header) Append(more, {"-include", "ascendc/kernel_operator.h"});
    if (const int status = Preprocess(source, WordsOf(Argument::Role::kFlag), more, quietly);
        status != 0)
      return status;
    source.warnings = quietly ? ReadFile(Messages()) : "";
    const std::string marked = ReadFile(source.preprocessed);
    const std::string text = TakeCoreMarks(marked);
    is_clang_ = text.substr(0, 4096).find("\"<command line>\"") != std::string::npos;
    Tokens tokens(text);
    source.stubs = AddStubs(tokens);
    RewriteChevrons(tokens);
    // Ascend's compiler knows entries, launches and its own types without any header.
    source.is_ascend_c = text.find("kFoothillSoc") != std::string::npos;
    if (!with_header &&
        (source.is_ascend_c ? UsesBuiltInNameEarly(tokens)
                            : tokens.IsEdited() || text.find("__aicore__") != std::string::npos))
      return Prepare(source, quietly, true);
    RewriteDialect(tokens, attempt_.imitates_clang);
    source.is_rewritten = tokens.IsEdited() || text != marked || fs::is_other(source.path);
    if (source.is_rewritten) UpdateFile(source.preprocessed, tokens.Edited());
    return 0;
  }

  // Missing headers are listed too. None of the user's outputs is written.
  std::optional<Words> HeadersOf(const Source& source) const {
    Words flags;
    for (const Argument& argument : line_.arguments) {
      const std::string& flag = argument.words[0];
      if (argument.role == Argument::Role::kFlag && flag != "-MM" && flag != "-E" &&
          !NamesAnOutput(argument))
        Append(flags, argument.words);
    }
    const fs::path rule = scratch_.path() / "includes";
    if (Preprocess(source, flags, {"-M", "-MG", "-MF", rule}, true) != 0) return std::nullopt;
    return SplitMakeRule(ReadFile(rule));
  }

  // False if it lacks none.
  bool StandInForLaunchHeaders(const Source& source) const {
    bool lacks_one = false;
    for (const std::string& header : HeadersOf(source).value_or(Words{})) {
      if (!header.starts_with("aclrtlaunch_") || header.find('/') != std::string::npos) continue;
      UpdateFile(Headers() / header, "");
      lacks_one = true;
    }
    return lacks_one;
  }

  // These warnings would be false, as comments and macros are gone.
  Words FlagsForPreprocessed() const {
    return is_clang_ ? Words{"-Qunused-arguments", "-Wno-parentheses-equality", "-Wno-unused-value"}
                     : Words{"-Wno-implicit-fallthrough", "-Wno-misleading-indentation",
                             "-Wno-tautological-compare"};
  }

  // A source that needed no rewriting is compiled as it is, which keeps its diagnostics whole.
  Words LastStep() const {
    Words command = Start();
    auto source = sources_.begin();
    for (const Argument& argument : line_.arguments) {
      if (argument.role != Argument::Role::kSource) {
        Append(command, argument.words);
        continue;
      }
      if (!source->cached_object.empty()) {
        Append(command, {source->cached_object});
      } else if (source->is_rewritten) {
        Append(command, {source->preprocessed});
        std::fputs(source->warnings.c_str(), stderr);
      } else {
        Append(command, {"-x", "c++", source->path, "-x", "none"});
      }
      ++source;
    }
    if (command.back() == "none") command.resize(command.size() - 2);
    Append(command, attempt_.flags + Includes());
    if (!line_.cache.empty() || std::ranges::any_of(sources_, &Source::is_rewritten))
      Append(command, FlagsForPreprocessed());
    // Queued launches and reports point into a library, so dlclose must not unload it.
    if (line_.links && line_.Has("-shared")) Append(command, {"-Wl,-z,nodelete"});
    if (line_.links)
      Append(command, {"-L", root_ / "lib64", "-Xlinker", "-rpath", "-Xlinker", root_ / "lib64",
                       "-lfoothill"});
    return command;
  }

  const CommandLine& line_;
  const fs::path root_;
  Attempt attempt_{line_.compilers.host};
  const ScratchFolder scratch_;
  std::vector<Source> sources_;
  std::string standard_input_;
  Inputs inputs_;
  bool knows_headers_ = false;
  bool is_clang_ = false;
};

}  // namespace

int Compile(const CommandLine& line, const fs::path& root) {
  if (std::ranges::any_of(line.arguments, &Argument::IsFile)) return Driver(line, root).Run();
  // The inputs may all be libraries, or be named through -Wl.
  Inputs inputs;
  for (const std::string& input : InputsOf(line)) inputs.Add(input);
  for (const std::string& output : NamedOutputsOf(line)) inputs.RefuseAsOutput(output);
  Words query = {line.compilers.host};  // such as --version
  for (const Argument& argument : line.arguments) Append(query, argument.words);
  if (line.links && line.Has("-shared")) Append(query, {"-Wl,-z,nodelete"});
  return RunTool(query);
}

}  // namespace foothill::compiler
