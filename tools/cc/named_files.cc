#include "cc/named_files.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "os/process.h"

namespace foothill::compiler {
namespace {

using Options = std::initializer_list<std::string_view>;

// The value may be the next word, or follow `=`. An option of one letter, and -MF and -MJ, may also
// have it attached.
Words ValuesOf(const Words& words, Options options) {
  Words values;
  for (size_t i = 0; i < words.size(); ++i) {
    // The linker takes a long option with one dash or with two.
    const std::string word = words[i].substr(words[i].starts_with("--") ? 1 : 0);
    for (const std::string_view option : options) {
      if (!word.starts_with(option)) continue;
      const std::string rest = word.substr(option.size());
      if (rest.empty() && i + 1 < words.size()) {
        values.push_back(words[i + 1]);
      } else if (rest.starts_with('=')) {
        values.push_back(rest.substr(1));
      } else if (!rest.empty() && option.size() <= 3 && word == words[i]) {
        values.push_back(rest);
      }
    }
  }
  return values;
}

// What is passed through to one step, as with -Wl,A,B and -Xlinker A.
Words PassedOn(const CommandLine& line, std::string_view with_commas, std::string_view alone) {
  Words words;
  for (const Argument& argument : line.arguments) {
    if (argument.words[0] == alone) words.push_back(argument.words.back());
    if (argument.words[0].starts_with(with_commas))
      words = words + Split(argument.words[0].substr(with_commas.size()), ',');
  }
  return words;
}

Words LinkerWords(const CommandLine& line, Words& response_files) {
  return ExpandResponseFiles(PassedOn(line, "-Wl,", "-Xlinker"), response_files);
}

Words LinkerOutputs(const Words& linker) {
  return ValuesOf(linker, {"-o", "-output", "-Map", "-dependency-file", "-out-implib"});
}

Words OwnWords(const CommandLine& line) {
  Words words;
  for (const Argument& argument : line.arguments) {
    if (!argument.words[0].starts_with("-X")) words = std::move(words) + argument.words;
  }
  return words;
}

Words LibrariesOf(const Words& words) {
  const char* variable = std::getenv("LIBRARY_PATH");
  const Words folders = ValuesOf(words, {"-L", "-library-path"}) +
                        (variable != nullptr ? Split(variable, ':') : Words{});
  Words files;
  for (const std::string& name : ValuesOf(words, {"-l", "-library"})) {
    for (const std::filesystem::path folder : folders) {
      if (name.starts_with(':')) files.push_back(folder / name.substr(1));
      for (const char* suffix : {".so", ".a"}) files.push_back(folder / ("lib" + name + suffix));
    }
  }
  return files;
}

std::string BesideHere(const std::string& source, const char* extension) {
  return std::filesystem::path(source).filename().replace_extension(extension);
}

}  // namespace

Words InputsOf(const CommandLine& line) {
  Words files =
      line.response_files + Words{FindProgram(line.compilers.host), FindProgram(InstalledClang())};
  const Words own = OwnWords(line);
  const Words linker = LinkerWords(line, files);
  for (const Argument& argument : line.arguments) {
    if (argument.IsFile()) files.push_back(argument.words[0]);
  }
  // These values look like files, and are often the output's name.
  const Words names = LinkerOutputs(linker) +
                      ValuesOf(linker, {"-soname", "-h", "-e", "-entry", "-u", "-exclude-libs"});
  for (const std::string& word : linker) {
    if (std::ranges::count(linker, word) > std::ranges::count(names, word) &&
        !word.starts_with('-'))
      files.push_back(word);
  }
  return files + LibrariesOf(own + linker) +
         ValuesOf(linker, {"-T", "-R", "-script", "-version-script", "-dynamic-list",
                           "-retain-symbols-file", "-just-symbols"}) +
         ValuesOf(own, {"-T", "-include", "-imacros", "-include-pch", "-specs", "-fplugin",
                        "-fpass-plugin", "-fsanitize-ignorelist", "-fsanitize-blacklist"});
}

Words NamedOutputsOf(const CommandLine& line) {
  Words unused;
  const Words own = OwnWords(line);
  Words files = LinkerOutputs(LinkerWords(line, unused)) +
                ValuesOf(own, {"-o", "-MF", "-MJ", "-aux-info", "-serialize-diagnostics"}) +
                ValuesOf(PassedOn(line, "-Wp,", "-Xpreprocessor"), {"-MF", "-MD", "-MMD"});
  for (const std::string& word : own + PassedOn(line, "-Wa,", "-Xassembler")) {
    const size_t equals = word.find('=');
    for (const std::string_view start :
         {"-fdump-", "-fopt-info", "-ftime-trace=", "-foptimization-record-file=", "-a"}) {
      if (word.starts_with(start) && equals != std::string::npos)
        files.push_back(word.substr(equals + 1));
    }
  }
  return files;
}

Words OutputsOf(const CommandLine& line) {
  Words files = NamedOutputsOf(line);
  const bool is_unnamed = line.output.empty() && line.launch_headers.empty();
  if (is_unnamed && line.links) files.emplace_back("a.out");
  if (is_unnamed && line.only_preprocesses) files.emplace_back("-");
  const bool writes_each = is_unnamed && !line.links && !line.only_preprocesses;
  for (const Argument& argument : line.arguments) {
    const std::string& file = argument.words[0];
    const std::string extension = std::filesystem::path(file).extension();
    if (argument.role != Argument::Role::kSource &&
        !(argument.IsFile() && (extension == ".s" || extension == ".S" || extension == ".ii")))
      continue;
    if (line.Has("-MD") || line.Has("-MMD")) files.push_back(DependencyFileOf(line, file));
    if (writes_each && !line.Has("-fsyntax-only"))
      files.push_back(BesideHere(file, line.Has("-S") ? ".s" : ".o"));
    if (line.Has("-save-temps") && argument.role == Argument::Role::kSource)
      files =
          files + Words{BesideHere(file, ".ii"), BesideHere(file, ".s"), BesideHere(file, ".o")};
  }
  return files;
}

bool NamesAnOutput(const Argument& argument) {
  return !NamedOutputsOf({.arguments = {argument}}).empty();
}

std::string DependencyFileOf(const CommandLine& line, const std::string& source) {
  if (const Words named = ValuesOf(OwnWords(line), {"-MF"}); !named.empty()) return named.back();
  if (line.output.empty()) return BesideHere(source, ".d");
  return std::filesystem::path(line.output).replace_extension(".d");
}

}  // namespace foothill::compiler
