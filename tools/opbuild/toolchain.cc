#include "opbuild/toolchain.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "base/text.h"
#include "cc/named_files.h"
#include "os/process.h"

namespace foothill::opbuild {
namespace {

namespace fs = std::filesystem;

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

Toolchain::Toolchain(compiler::Compilers compilers, const Words& flags, fs::path cache, size_t jobs)
    : compilers_(std::move(compilers)),
      cache_(std::move(cache)),
      jobs_(jobs),
      lock_(LockFolder(cache_)) {
  is_clang_[compilers_.host] = compiler::IsClang(compilers_.host);
  compiler::CommandLine line = compiler::ReadCommandLine(flags);
  line.compilers = compilers_;
  for (const compiler::Argument& argument : line.arguments) {
    flags_ = flags_ + argument.words;
    if (!NamesAnOutput(argument)) flags_without_outputs_ = flags_without_outputs_ + argument.words;
  }
  outputs_of_flags_ = NamedOutputsOf(line);
  AddInputs(InputsOf(line));
}

void Toolchain::WithKernelCompiler(const std::function<void()>& build) {
  std::exception_ptr refusal;
  const int status = TryCompilers(compilers_, flags_, [&](const compiler::Attempt& attempt) {
    for_kernels_ = attempt;
    if (!is_clang_.contains(attempt.compiler))
      is_clang_[attempt.compiler] = compiler::IsClang(attempt.compiler);
    try {
      build();
      return 0;
    } catch (const KernelRefused&) {
      refusal = refusal == nullptr ? std::current_exception() : refusal;
      return 1;
    }
  });
  if (status != 0) std::rethrow_exception(refusal);
}

// Projects get away with more than GCC allows by default. Its unique symbols could not be made
// private.
Words Toolchain::Start(bool is_kernel, const Words& flags) const {
  const std::string& program = is_kernel ? for_kernels_.compiler : compilers_.host;
  const Words lenient =
      is_clang_.at(program)
          ? compiler::StartOfClang() +
                Words{"-Wno-parentheses-equality", "-Wno-unused-value", "-Qunused-arguments"}
          : Words{"-fpermissive", "-Wno-narrowing", "-fno-gnu-unique", "-fno-working-directory"};
  return Words{program, "-std=gnu++17",         "-g",
               "-fPIC", "-fno-strict-aliasing", "-Wno-unknown-pragmas"} +
         lenient + flags + (is_kernel ? for_kernels_.flags : Words{});
}

Words Toolchain::EditorCommand(const SourceFile& source) const {
  Words flags = flags_without_outputs_ + source.flags;
  std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-D__global__"); });
  return Words{"c++", "-std=gnu++17"} + flags + Words{"-x", "c++", "-c", source.path};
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
    steps.push_back({source.label,
                     Start(source.is_kernel, flags_without_outputs_) + source.flags +
                         Words{"-E", "-x", "c++", source.path, "-o", output},
                     source.is_kernel});
  }
  Run(steps);
  std::vector<Preprocessed> units;
  for (const Step& step : steps) {
    units.push_back({step.label, ReadFile(step.command.back()), "", step.is_kernel});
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
  std::map<bool, compiler::ObjectKeys> keys_by_side;
  Words objects;
  std::map<fs::path, UnfinishedPath> missing;
  std::vector<Step> compilations;
  std::vector<Step> isolations;
  for (const Preprocessed& unit : units) {
    // Colour changes no object.
    Words start = Start(unit.is_kernel, flags);
    std::erase(start, compiler::kColourFlag);
    const compiler::ObjectKeys& keys =
        keys_by_side.try_emplace(unit.is_kernel, start).first->second;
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
        {unit.label, Start(unit.is_kernel, flags) + Words{"-c", source, "-o", Unfinished(object)},
         unit.is_kernel});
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
  Run({{"linking",
        Start(/*is_kernel=*/false, {}) + Words{"-shared", "-o", Unfinished(library)} + inputs}});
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
  Run({{"linking", Words{compilers_.host, "-r", "-nostdlib", "-o", Unfinished(merged)} + inputs}});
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
    if (statuses[i] == 0) continue;
    const std::string failure = fmt::format("{} failed", Printable(steps[i].label));
    if (steps[i].is_kernel) throw KernelRefused(failure);
    throw std::runtime_error(failure);
  }
}

std::string Toolchain::Ask(const std::string& question) const {
  const fs::path answer = scratch_.path() / "answer";
  if (RunTool({compilers_.host, question}, {.output = answer}) != 0)
    throw CannotRun(fmt::format("{} does not take {}", Quoted(compilers_.host), question));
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
