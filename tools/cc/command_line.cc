#include "cc/command_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/soc.h"
#include "base/text.h"
#include "cc/tokens.h"

namespace foothill::compiler {
namespace {

using Role = Argument::Role;
using Choices = std::initializer_list<std::string_view>;

bool StartsWithOneOf(std::string_view word, Choices starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return word.starts_with(start); });
}

bool TakesNextWord(std::string_view flag) {
  return IsAmong(flag, {"-o",
                        "-x",
                        "--cce-aicore-arch",
                        "--npu-arch",
                        "-I",
                        "-D",
                        "-U",
                        "-L",
                        "-l",
                        "-T",
                        "-u",
                        "-z",
                        "-B",
                        "-MF",
                        "-MT",
                        "-MQ",
                        "-include",
                        "-imacros",
                        "-isystem",
                        "-iquote",
                        "-idirafter",
                        "-isysroot",
                        "--sysroot",
                        "--param",
                        "-target",
                        "-mllvm",
                        "-Xlinker",
                        "-Xassembler",
                        "-Xpreprocessor",
                        "-Xclang",
                        "-MJ",
                        "-aux-info",
                        "--serialize-diagnostics",
                        "-include-pch",
                        "--output",
                        "--cache",
                        "--soc",
                        "--compiler",
                        "--host-compiler",
                        "--launch-headers",
                        "--npu-arch"});
}

Role RoleOf(std::string_view word, bool language_is_set) {
  if (word.starts_with('@')) return Role::kFlag;
  if (word == "-" || !word.starts_with('-'))
    return (language_is_set && !word.ends_with(".o")) || NamesASource(word) ? Role::kSource
                                                                            : Role::kLastStep;
  if (IsAmong(word, {"-MD", "-MMD", "-MP"}) || StartsWithOneOf(word, {"-MF", "-MT", "-MQ"}))
    return Role::kDependencies;
  const bool is_late = IsAmong(word, {"-c", "-S", "-fsyntax-only", "-shared", "-rdynamic",
                                      "-Xlinker", "-T", "-u", "-z"}) ||
                       StartsWithOneOf(word, {"-o", "-l", "-L", "-Wl,", "-fuse-ld="});
  return is_late ? Role::kLastStep : Role::kFlag;
}

std::string SocDefinition(const std::string& name) {
  const Soc* soc = FindSocOfBuild(name);
  if (soc == nullptr)
    throw std::invalid_argument(
        fmt::format("--soc is {}; it must be one of {}", Quoted(name), SocNames(kEverySoc)));
  return fmt::format(R"(-DFOOTHILL_BUILD_SOC="{}")", soc->name);
}

// The result is empty for the default product, and for an architecture that is not known.
std::string SocOfArchitecture(std::string_view name) {
  return name.starts_with("dav-c100")   ? "Ascend910A"
         : name.starts_with("dav-m200") ? "Ascend310P3"
         : name.starts_with("dav-m300") ? "Ascend310B1"
                                        : "";
}

// These tune or instrument the code of a device.
bool IsOnlyForAscend(const Words& argument) {
  const std::string& flag = argument[0] == "-mllvm" ? argument[1] : argument[0];
  return StartsWithOneOf(flag, {"--cce-", "-cce-", "--npu-", "--asc-", "-Xhost-", "-Xaicore-",
                                "--tiling_key", "--op_debug_config", "--op_relocatable"}) ||
         IsAmong(flag,
                 {"-sanitizer", "--oom", "--save-temp-files", "-forward-options-to-host-compiler"});
}

}  // namespace

bool NamesASource(std::string_view path) {
  const std::string_view extension = path.substr(std::min(path.rfind('.'), path.size()));
  return std::ranges::any_of(
      Choices{".asc", ".cce", ".cpp", ".cc", ".cp", ".cxx", ".c++", ".c"},
      [&](std::string_view known) { return EqualIgnoringCase(extension, known); });
}

bool CommandLine::Has(std::string_view flag) const {
  return std::ranges::any_of(
      arguments, [&](const Argument& argument) { return argument.words[0].starts_with(flag); });
}

CommandLine ParseCommandLine(std::span<const std::string> words) {
  CommandLine line;
  bool language_is_set = false;
  for (size_t i = 0; i < words.size(); ++i) {
    std::vector<std::string> all = {words[i]};
    if (TakesNextWord(all[0]) && ++i == words.size())
      throw std::invalid_argument(fmt::format("{} needs a value", all[0]));
    if (TakesNextWord(all[0])) all.push_back(words[i]);
    const std::string& word = all[0];
    const auto is = [&](std::string_view name) {
      return word == name || word.starts_with(std::string(name) + (name.size() > 2 ? "=" : ""));
    };
    const auto value = [&] {
      return all.size() > 1 ? all[1] : word.substr(word[1] == '-' ? word.find('=') + 1 : 2);
    };
    if (is("--compiler")) {
      line.compilers.Choose(value());
    } else if (is("--host-compiler")) {
      if (!line.compilers.is_the_only_one) line.compilers.host = value();
    } else if (is("--cce-aicore-arch")) {
      if (const std::string soc = SocOfArchitecture(value()); !soc.empty())
        line.arguments.push_back({Role::kFlag, {SocDefinition(soc)}});
    } else if (is("--launch-headers")) {
      line.launch_headers = value();
    } else if (is("--cache")) {
      line.cache = value();
    } else if (is("--output")) {
      line.arguments.push_back({Role::kLastStep, {"-o", line.output = value()}});
    } else if (is("--soc") || is("--npu-soc") || is("--cce-soc-version")) {
      line.arguments.push_back({Role::kFlag, {SocDefinition(value())}});
    } else if (is("-x")) {
      if (!IsAmong(value(), {"c++", "asc", "cce", "none"}))
        throw std::invalid_argument(
            fmt::format("-x is {}; it must be c++, asc or none", Quoted(value())));
      language_is_set = value() != "none";
    } else if (!IsOnlyForAscend(all)) {
      if (is("-o")) line.output = value();
      line.is_for_torch_npu |= all.back().find("torch_npu/include") != std::string::npos;
      line.only_preprocesses |= IsAmong(word, {"-E", "-M", "-MM"});
      line.links &= !IsAmong(word, {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"});
      line.arguments.push_back({RoleOf(word, language_is_set), all});
    }
  }
  // Extensions still ask for C++17, but PyTorch's headers need C++20.
  if (line.is_for_torch_npu && (line.Has("-std=c++17") || line.Has("-std=gnu++17")))
    line.arguments.push_back({Role::kFlag, {"-std=gnu++20"}});
  if (line.launch_headers == "-")
    throw std::invalid_argument(
        "--launch-headers writes several files, so it cannot go to standard output");
  if (line.output == "-" && line.links && line.launch_headers.empty())
    throw std::invalid_argument(
        "a linked program cannot go to standard output; name a file with -o");
  return line;
}

CommandLine ReadCommandLine(const Words& words) {
  Words response_files;
  CommandLine line = ParseCommandLine(ExpandResponseFiles(words, response_files));
  line.response_files = std::move(response_files);
  return line;
}

}  // namespace foothill::compiler
