#include "cc/command_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "base/soc.h"
#include "base/text.h"

namespace foothill::compiler {
namespace {

using Role = Argument::Role;
using Choices = std::initializer_list<std::string_view>;

bool IsOneOf(std::string_view word, Choices words) { return std::ranges::count(words, word) != 0; }

bool StartsWithOneOf(std::string_view word, Choices starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return word.starts_with(start); });
}

bool TakesNextWord(std::string_view flag) {
  return IsOneOf(flag, {"-o",
                        "-x",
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
                        "--launch-headers",
                        "--npu-arch"});
}

Role RoleOf(std::string_view word, bool language_is_set) {
  if (word.starts_with('@')) return Role::kFlag;
  if (word == "-" || !word.starts_with('-'))
    return language_is_set || NamesASource(word) ? Role::kSource : Role::kLastStep;
  if (IsOneOf(word, {"-MD", "-MMD", "-MP"}) || StartsWithOneOf(word, {"-MF", "-MT", "-MQ"}))
    return Role::kDependencies;
  const bool is_late = IsOneOf(word, {"-c", "-S", "-fsyntax-only", "-shared", "-rdynamic",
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

std::string DefaultCompiler() {
  const char* chosen = std::getenv("FOOTHILL_CXX");
  return chosen != nullptr && *chosen != '\0' ? chosen : "c++";
}

CommandLine ParseCommandLine(std::span<const std::string> words) {
  CommandLine line;
  line.compiler = DefaultCompiler();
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
      line.compiler = value();
    } else if (is("--launch-headers")) {
      line.launch_headers = value();
    } else if (is("--cache")) {
      line.cache = value();
    } else if (is("--output")) {
      line.arguments.push_back({Role::kLastStep, {"-o", line.output = value()}});
    } else if (is("--soc")) {
      line.arguments.push_back({Role::kFlag, {SocDefinition(value())}});
    } else if (is("-x")) {
      if (!IsOneOf(value(), {"c++", "asc", "cce", "none"}))
        throw std::invalid_argument(
            fmt::format("-x is {}; it must be c++, asc or none", Quoted(value())));
      language_is_set = value() != "none";
    } else if (!is("--npu-arch")) {
      if (is("-o")) line.output = value();
      line.only_preprocesses |= IsOneOf(word, {"-E", "-M", "-MM"});
      line.links &= !IsOneOf(word, {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"});
      line.arguments.push_back({RoleOf(word, language_is_set), all});
    }
  }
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
