#include "cc/compilers.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "os/files.h"
#include "os/process.h"

namespace foothill::compiler {
namespace {

// An object that is built with one of these needs the runtime or the tools of the compiler that
// links the program.
bool TiesToTheHostCompiler(const std::string& flag) {
  return std::ranges::any_of(
      Words{"-fsanitize", "--coverage", "-coverage", "-fprofile", "-ftest-coverage", "-flto",
            "-fopenmp", "-pg", "-fdump", "-save-temps", "-fplugin", "-specs", "-B"},
      [&](const std::string& start) { return flag.starts_with(start); });
}

// While this lives, what this process and its children write to standard error goes to a file.
class MessagesHeld {
 public:
  explicit MessagesHeld(const std::filesystem::path& file)
      : saved_(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) {
    const Descriptor held(open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (saved_.get() < 0 || dup2(held.get(), STDERR_FILENO) < 0) FailOnFile("write", file);
  }
  ~MessagesHeld() { dup2(saved_.get(), STDERR_FILENO); }
  MessagesHeld(const MessagesHeld&) = delete;
  MessagesHeld& operator=(const MessagesHeld&) = delete;

 private:
  const Descriptor saved_;
};

struct Result {
  int status = 0;
  std::string messages{};
};

class Trials {
 public:
  Trials(const Words& flags, const std::function<int(const Attempt&)>& build)
      : flags_(flags), build_(build) {}

  Result Run(Attempt attempt) const {
    const bool has_chosen = std::ranges::any_of(
        flags_, [](const std::string& flag) { return flag.find("color") != std::string::npos; });
    if (WantsColour(stderr) && !has_chosen) attempt.flags.emplace_back(kColourFlag);
    const std::filesystem::path file = scratch_.path() / "messages";
    WriteFile(file, "");
    int status = 0;
    try {
      const MessagesHeld held(file);
      status = build_(attempt);
    } catch (...) {
      std::fputs(ReadFile(file).c_str(), stderr);
      throw;
    }
    return {status, ReadFile(file)};
  }

  // A Clang that lacks the C++ library, or a flag, has nothing useful to say about the source.
  bool Works(const Attempt& attempt) const {
    Words command = Words{attempt.compiler, "-fsyntax-only", "-w"};
    std::ranges::copy_if(flags_, std::back_inserter(command), [](const std::string& flag) {
      return flag.starts_with("-f") || flag.starts_with("-std") ||
             (flag.starts_with("-m") && flag != "-mllvm");
    });
    return RunTool(command + Words{"-include", "cstdint", "-x", "c++", "/dev/null"},
                   {.output = "/dev/null", .errors = scratch_.path() / "probe"}) == 0;
  }

 private:
  const Words& flags_;
  const std::function<int(const Attempt&)>& build_;
  const ScratchFolder scratch_;
};

int Show(const Result& result, std::string_view more = "") {
  fmt::print(stderr, "{}{}", result.messages, more);
  return result.status;
}

// Ascend's device build drops every ASSERT unread, so a condition may never have been compiled.
std::optional<Result> WithoutAssert(const Trials& trials, Attempt attempt, const Result& failure) {
  if (failure.messages.find("ASSERT") == std::string::npos &&
      failure.messages.find("FoothillAssert") == std::string::npos)
    return std::nullopt;
  attempt.flags.emplace_back("-DFOOTHILL_NO_ASSERT");
  Result result = trials.Run(attempt);
  result.messages +=
      "foothill: warning: the condition of an ASSERT does not compile, so every ASSERT is left "
      "out, as on an NPU; -DFOOTHILL_NO_ASSERT does that without this warning\n";
  return result.status == 0 ? std::optional(result) : std::nullopt;
}

}  // namespace

Compilers DefaultCompilers() {
  Compilers compilers;
  const char* chosen = std::getenv("FOOTHILL_CXX");
  if (chosen != nullptr && *chosen != '\0') compilers.Choose(chosen);
  return compilers;
}

std::string InstalledClang() {
  constexpr int kOldest = 14;
  constexpr int kNewest = 30;
  if (!FindProgram("clang++").empty()) return "clang++";
  for (int version = kNewest; version >= kOldest; --version) {
    if (std::string name = fmt::format("clang++-{}", version); !FindProgram(name).empty())
      return name;
  }
  return "";
}

bool IsClang(const std::string& compiler) {
  const ScratchFolder scratch;
  const std::filesystem::path answer = scratch.path() / "version";
  if (RunTool({compiler, "--version"}, {.output = answer}) != 0)
    throw CannotRun(fmt::format("{} does not take --version", Quoted(compiler)));
  return ReadFile(answer).find("clang") != std::string::npos;
}

Words StartOfClang() {
  return {"-fPIC", "-fdebug-default-version=4", "-fno-strict-return", "-Wno-c++11-narrowing"};
}

int TryCompilers(const Compilers& compilers, const Words& flags,
                 const std::function<int(const Attempt&)>& build) {
  const Trials trials(flags, build);
  const bool is_tied =
      compilers.is_the_only_one || std::ranges::any_of(flags, TiesToTheHostCompiler);
  const Attempt clang{.compiler = is_tied ? "" : InstalledClang(),
                      .flags = {"-Wno-unknown-warning-option", "-Qunused-arguments",
                                "-Wno-ignored-optimization-argument"}};
  Result by_clang =
      clang.compiler.empty() ? Result{1} : trials.Run({clang.compiler, false, clang.flags, true});
  if (by_clang.status == 0) return Show(by_clang);
  const Attempt host{compilers.host};
  const Result by_host = trials.Run(host);
  if (by_host.status == 0) return Show(by_host);
  if (by_clang.status == kHasNoKernel) by_clang = trials.Run(clang);
  if (by_clang.status == 0) return Show(by_clang);
  if (!clang.compiler.empty() && trials.Works(clang))
    return Show(WithoutAssert(trials, clang, by_clang).value_or(by_clang));
  if (IsClang(host.compiler)) return Show(WithoutAssert(trials, host, by_host).value_or(by_host));

  // From C++20 on, GCC finds a function template by its arguments' namespace, as Clang always does.
  const Attempt imitation{
      host.compiler, true, {"-std=gnu++20", "-fno-char8_t", "-fpermissive", "-Wno-narrowing"}};
  const Result imitated = trials.Run(imitation);
  if (imitated.status == 0) return Show(imitated);
  if (const std::optional<Result> result = WithoutAssert(trials, imitation, imitated))
    return Show(*result);
  return Show(by_host,
              fmt::format("foothill: note: Ascend's compiler is a Clang, which accepts some code "
                          "that GCC refuses; if this builds for an NPU, {}\n",
                          is_tied ? "pass --compiler clang++, or set FOOTHILL_CXX=clang++"
                                  : "install clang, and Foothill will use it"));
}

}  // namespace foothill::compiler
