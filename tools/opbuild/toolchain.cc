#include "opbuild/toolchain.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>

#include <charconv>

#include "base/text.h"
#include "cc/named_files.h"
#include "os/process.h"

namespace foothill::opbuild {
namespace {

namespace fs = std::filesystem;

int Locked(const fs::path& folder) {
  MakeFolder(folder);
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) FailOnFile("open", folder);
  // A file system without locks is no reason to stop.
  while (flock(descriptor, LOCK_EX) != 0 && errno == EINTR) {
  }
  return descriptor;
}

// A product gets its real name only when it is whole.
fs::path Unfinished(const fs::path& product) { return product.native() + ".partial"; }

}  // namespace

std::set<std::string> FilesIn(std::string_view preprocessed, bool with_systems) {
  std::set<std::string> files;
  for (size_t at = 0; (at = preprocessed.find("\n# 1 \"", at)) != std::string_view::npos;) {
    at += std::string_view("\n# 1 \"").size();
    const std::string_view line = preprocessed.substr(at, preprocessed.find('\n', at) - at);
    const size_t quote = line.rfind('"');
    if (quote == std::string_view::npos || line.starts_with('<') ||
        (!with_systems && line.find('3', quote) != std::string_view::npos))
      continue;
    std::string file;
    for (size_t i = 0; i < quote; ++i) {
      // Clang writes each byte outside ASCII as three octal digits.
      uint8_t byte = 0;
      const char* digits = line.data() + i + 1;
      if (line[i] == '\\' && i + 3 < quote &&
          std::from_chars(digits, digits + 3, byte, 8).ptr == digits + 3) {
        file += static_cast<char>(byte);
        i += 3;
      } else {
        file += line[line[i] == '\\' ? ++i : i];
      }
    }
    files.insert(file);
  }
  return files;
}

Toolchain::Toolchain(std::string compiler, const Words& flags, fs::path cache, size_t jobs)
    : compiler_(std::move(compiler)), cache_(std::move(cache)), jobs_(jobs), lock_(Locked(cache_)) {
  // Ascend's compiler is a Clang, with which projects get away with more than GCC allows. GCC's
  // unique symbols could not be made private.
  const Words lenient =
      Ask("--version").find("clang") == std::string::npos
          ? Words{"-fpermissive", "-Wno-narrowing", "-fno-gnu-unique", "-fno-working-directory"}
          : Words{"-Wno-c++11-narrowing", "-Wno-parentheses-equality", "-Wno-unused-value",
                  "-Qunused-arguments"};
  flags_ = flags_without_outputs_ =
      Words{"-std=gnu++17", "-g", "-fPIC", "-fno-strict-aliasing", "-Wno-unknown-pragmas"} +
      lenient;
  compiler::CommandLine line = compiler::ReadCommandLine(flags);
  line.compiler = compiler_;
  for (const compiler::Argument& argument : line.arguments) {
    flags_ = flags_ + argument.words;
    if (!NamesAnOutput(argument)) flags_without_outputs_ = flags_without_outputs_ + argument.words;
  }
  outputs_of_flags_ = NamedOutputsOf(line);
  AddInputs(InputsOf(line));
}

void Toolchain::AddInputs(const Words& files) {
  for (const std::string& file : files) inputs_.Add(file);
  for (const std::string& output : outputs_of_flags_) inputs_.RefuseAsOutput(output);
}

std::vector<Preprocessed> Toolchain::Preprocess(const std::vector<SourceFile>& sources) {
  std::vector<Step> steps;
  steps.reserve(sources.size());
  for (const SourceFile& source : sources) {
    const fs::path output = scratch_.path() / fmt::format("{}.ii", steps.size());
    steps.push_back({source.label, Words{compiler_} + flags_without_outputs_ + source.flags +
                                       Words{"-E", "-x", "c++", source.path, "-o", output}});
  }
  Run(steps);
  std::vector<Preprocessed> units;
  for (const Step& step : steps) {
    units.push_back({step.label, ReadFile(step.command.back())});
    for (const std::string& file : FilesIn(units.back().text)) {
      if (!file.starts_with(cache_.native())) files_read_.insert(file);
    }
    const std::set<std::string> all = FilesIn(units.back().text, true);
    AddInputs({all.begin(), all.end()});
  }
  return units;
}

Words Toolchain::Compile(const std::vector<Preprocessed>& units) { return Compile(units, flags_); }

Words Toolchain::Compile(const std::vector<Preprocessed>& units, const Words& flags) {
  const compiler::ObjectKeys keys(Words{compiler_} + flags);
  Words objects;
  std::map<fs::path, UnfinishedPath> missing;
  std::vector<Step> compilations;
  std::vector<Step> isolations;
  for (const Preprocessed& unit : units) {
    const fs::path object = Product({keys.For(unit.text), unit.only_symbol}, ".o");
    objects.push_back(object);
    const std::string name = unit.label.substr(unit.label.find(' ') + 1);
    names_for_messages_[object] = names_for_messages_[Unfinished(object)] = name;
    if ((keys.Cover(unit.text) && fs::exists(object)) ||
        !missing.try_emplace(object, Unfinished(object), name).second)
      continue;
    const fs::path source = scratch_.path() / fmt::format("{}.ii", compilations.size());
    WriteFile(source, unit.text);
    compilations.push_back(
        {unit.label, Words{compiler_} + flags + Words{"-c", source, "-o", Unfinished(object)}});
    if (!unit.only_symbol.empty())
      isolations.push_back({unit.label, Isolation(Unfinished(object), unit.only_symbol)});
  }
  Run(compilations);
  Run(isolations);
  for (const auto& [object, unfinished] : missing) Rename(unfinished.path(), object, true);
  compiled_ += static_cast<int>(missing.size());
  return objects;
}

fs::path Toolchain::Link(const Words& objects, const Words& options) {
  return Link(objects, options, flags_);
}

fs::path Toolchain::Link(const Words& objects, const Words& options, const Words& flags) {
  const std::set<std::string> distinct(objects.begin(), objects.end());
  const Words inputs = Words(distinct.begin(), distinct.end()) + flags + options;
  fs::path library = Product(inputs, ".so");
  const UnfinishedPath unfinished(Unfinished(library), library);
  names_for_messages_[unfinished.path()] = "libcust_opapi.so";
  Run({{"linking", Words{compiler_, "-shared", "-o", Unfinished(library)} + inputs}});
  fs::rename(Unfinished(library), library);
  return library;
}

fs::path Toolchain::PlainLibrary(const std::vector<Preprocessed>& units) {
  Words flags = flags_without_outputs_;
  std::erase_if(flags, [](const std::string& flag) {
    return flag.find("sanitize") != std::string::npos ||
           flag.find("coverage") != std::string::npos || flag.starts_with("-fprofile");
  });
  return Link(Compile(units, flags), {"-Wl,-Bsymbolic,-z,lazy"}, flags);
}

fs::path Toolchain::Merge(const Words& objects, const std::string& pattern) {
  const std::set<std::string> distinct(objects.begin(), objects.end());
  const Words inputs(distinct.begin(), distinct.end());
  fs::path merged = Product(inputs, ".o");
  const UnfinishedPath unfinished(Unfinished(merged), merged);
  Run({{"linking", Words{compiler_, "-r", "-nostdlib", "-o", Unfinished(merged)} + inputs}});
  Run({{"linking", Isolation(Unfinished(merged), pattern)}});
  fs::rename(Unfinished(merged), merged);
  return merged;
}

fs::path Toolchain::Keep(std::string_view text, std::string_view extension) {
  fs::path file = Product({Digest(text)}, extension);
  UpdateFile(file, text);
  return file;
}

void Toolchain::Prune() const { compiler::PruneCache(cache_, used_); }

void Toolchain::Run(const std::vector<Step>& steps) const {
  std::vector<Job> jobs;
  jobs.reserve(steps.size());
  for (const Step& step : steps)
    jobs.push_back(
        {step.command, {.errors = scratch_.path() / fmt::format("{}.messages", jobs.size())}});
  const std::vector<int> statuses = RunTools(jobs, jobs_);
  std::set<std::string> shown;  // instances often say the same
  for (size_t i = 0; i < steps.size() && statuses[i] >= 0; ++i) {
    std::string messages = ReadFile(jobs[i].redirection.errors);
    for (const auto& [name, shown_as] : names_for_messages_)
      messages = Replaced(std::move(messages), name, shown_as);
    if (shown.insert(messages).second) std::fputs(messages.c_str(), stderr);
    if (statuses[i] != 0)
      throw std::runtime_error(fmt::format("{} failed", Printable(steps[i].label)));
  }
}

std::string Toolchain::Ask(const std::string& question) const {
  const fs::path answer = scratch_.path() / "answer";
  if (RunTool({compiler_, question}, {.output = answer}) != 0)
    throw CannotRun(fmt::format("{} does not take {}", Quoted(compiler_), question));
  return std::string(Trimmed(ReadFile(answer)));
}

// Instances have classes of one name that differ by a macro. Outside their groups and with no
// public name, the linker cannot take one for another.
Words Toolchain::Isolation(const fs::path& object, const std::string& pattern) const {
  return {Ask("-print-prog-name=objcopy"), "--remove-section=.group", "--wildcard",
          "--keep-global-symbol=" + pattern, object};
}

fs::path Toolchain::Product(const Words& ingredients, std::string_view extension) {
  const std::string name = Digest(fmt::format("{}", fmt::join(ingredients, "\n")));
  return *used_.insert(cache_ / fmt::format("{}{}", name, extension)).first;
}

}  // namespace foothill::opbuild
