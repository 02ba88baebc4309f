#include "opbuild/toolchain.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/text.h"
#include "os/process.h"

namespace foothill::opbuild {
namespace {

namespace fs = std::filesystem;

int Locked(const fs::path& folder) {
  fs::create_directories(folder);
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

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::string Digest(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::set<std::string> FilesIn(std::string_view preprocessed) {
  std::set<std::string> files;
  for (size_t at = 0; (at = preprocessed.find("\n# 1 \"", at)) != std::string_view::npos;) {
    at += std::string_view("\n# 1 \"").size();
    const std::string_view line = preprocessed.substr(at, preprocessed.find('\n', at) - at);
    const size_t quote = line.rfind('"');
    if (quote == std::string_view::npos || line.starts_with('<') ||
        line.find('3', quote) != std::string_view::npos)
      continue;
    std::string file;
    for (size_t i = 0; i < quote; ++i) file += line[line[i] == '\\' ? ++i : i];
    files.insert(file);
  }
  return files;
}

Toolchain::Toolchain(std::string compiler, Words flags, fs::path cache, size_t jobs)
    : compiler_(std::move(compiler)),
      flags_(std::move(flags)),
      cache_(std::move(cache)),
      jobs_(jobs),
      lock_(Locked(cache_)),
      version_(Ask("--version")) {
  // Ascend's compiler is a Clang, with which projects get away with more than GCC allows. GCC's
  // unique symbols could not be made private.
  const Words lenient =
      version_.find("clang") == std::string::npos
          ? Words{"-fpermissive", "-Wno-narrowing", "-fno-gnu-unique", "-fno-working-directory"}
          : Words{"-Wno-c++11-narrowing", "-Wno-parentheses-equality", "-Wno-unused-value",
                  "-Qunused-arguments"};
  flags_ = Words{"-std=gnu++17", "-g", "-fPIC", "-fno-strict-aliasing", "-Wno-unknown-pragmas"} +
           lenient + flags_;
}

std::vector<Preprocessed> Toolchain::Preprocess(const std::vector<SourceFile>& sources) {
  std::vector<Step> steps;
  steps.reserve(sources.size());
  for (const SourceFile& source : sources) {
    const fs::path output = scratch_.path() / fmt::format("{}.ii", steps.size());
    steps.push_back({source.label, Words{compiler_} + flags_ + source.flags +
                                       Words{"-E", "-x", "c++", source.path, "-o", output}});
  }
  Run(steps);
  std::vector<Preprocessed> units;
  for (const Step& step : steps) {
    units.push_back({step.label, ReadFile(step.command.back())});
    for (const std::string& file : FilesIn(units.back().text)) {
      if (!file.starts_with(cache_.native())) files_read_.insert(file);
    }
  }
  return units;
}

Words Toolchain::Compile(const std::vector<Preprocessed>& units) { return Compile(units, flags_); }

Words Toolchain::Compile(const std::vector<Preprocessed>& units, const Words& flags) {
  Words objects;
  std::set<fs::path> missing;
  std::vector<Step> compilations;
  std::vector<Step> isolations;
  for (const Preprocessed& unit : units) {
    const fs::path object = Product(flags + Words{Digest(unit.text)}, ".o");
    objects.push_back(object);
    if (fs::exists(object) || !missing.insert(object).second) continue;
    const fs::path source = scratch_.path() / fmt::format("{}.ii", compilations.size());
    WriteFile(source, unit.text);
    compilations.push_back(
        {unit.label, Words{compiler_} + flags + Words{"-c", source, "-o", Unfinished(object)}});
    if (!unit.only_symbol.empty())
      isolations.push_back({unit.label, Isolation(Unfinished(object), unit.only_symbol)});
  }
  Run(compilations);
  Run(isolations);
  for (const fs::path& object : missing) fs::rename(Unfinished(object), object);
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
  if (fs::exists(library)) return library;
  Run({{"linking", Words{compiler_, "-shared", "-o", Unfinished(library)} + inputs}});
  fs::rename(Unfinished(library), library);
  return library;
}

fs::path Toolchain::PlainLibrary(const std::vector<Preprocessed>& units) {
  Words flags = flags_;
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
  if (fs::exists(merged)) return merged;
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

void Toolchain::Prune() const {
  for (const fs::directory_entry& entry : fs::directory_iterator(cache_)) {
    if (!used_.contains(entry.path())) fs::remove(entry.path());
  }
}

void Toolchain::Run(const std::vector<Step>& steps) const {
  std::vector<Job> jobs;
  jobs.reserve(steps.size());
  for (const Step& step : steps)
    jobs.push_back(
        {step.command, {.errors = scratch_.path() / fmt::format("{}.messages", jobs.size())}});
  const std::vector<int> statuses = RunTools(jobs, jobs_);
  std::set<std::string> shown;  // instances often say the same
  for (size_t i = 0; i < steps.size() && statuses[i] >= 0; ++i) {
    const std::string messages = ReadFile(jobs[i].redirection.errors);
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
  const std::string name = Digest(fmt::format("{}\n{}", version_, fmt::join(ingredients, "\n")));
  return *used_.insert(cache_ / fmt::format("{}{}", name, extension)).first;
}

}  // namespace foothill::opbuild
