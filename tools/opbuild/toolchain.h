// The compiler, run on many files at once. An object is named by all that went into it, so one that
// exists is up to date, and instances that come to the same text are compiled once. Every link
// is done anew, as only the linker knows which libraries it reads.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "cc/compilers.h"
#include "cc/object_keys.h"
#include "os/files.h"
#include "os/inputs.h"

namespace foothill::opbuild {

using compiler::Digest;
using compiler::Words;
using compiler::operator+;  // NOLINT(misc-unused-using-decls): it is used by lookup

// Those that a preprocessed text came from, with or without the system's headers.
std::set<std::string> FilesIn(std::string_view preprocessed, bool with_systems = false);

struct SourceFile {
  std::string label;  // for messages
  std::filesystem::path path;
  Words flags{};
  bool is_kernel = false;
};

struct Preprocessed {
  std::string label;
  std::string text;
  std::string only_symbol{};  // if set, every other is made private to the object
  bool is_kernel = false;
};

struct KernelRefused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Toolchain {
 public:
  // It waits while another build has the cache.
  Toolchain(compiler::Compilers compilers, const Words& flags, std::filesystem::path cache,
            size_t jobs);

  // Throws if a flag, such as -MF, names one of these as an output. Headers are added as they come.
  void AddInputs(const Words& files);
  const Inputs& inputs() const { return inputs_; }

  // Calls `build` with each compiler that may take the kernels, until it throws no KernelRefused.
  // As on Ascend, all other code goes to the host's compiler.
  void WithKernelCompiler(const std::function<void()>& build);
  bool imitates_clang() const { return for_kernels_.imitates_clang; }

  // This is how an editor should read the file.
  Words EditorCommand(const SourceFile& source) const;

  // Each shows the tools' messages, and throws if one fails.
  std::vector<Preprocessed> Preprocess(const std::vector<SourceFile>& sources);
  Words Compile(const std::vector<Preprocessed>& units);
  std::filesystem::path Link(const Words& objects, const Words& options);

  // Without sanitizers or coverage, which a library that is loaded here cannot have.
  std::filesystem::path PlainLibrary(const std::vector<Preprocessed>& units);

  // One object, in which only the symbols that match the pattern are public.
  std::filesystem::path Merge(const Words& objects, const std::string& pattern);

  // A file in the cache, whose name depends on its text.
  std::filesystem::path Keep(std::string_view text, std::string_view extension);

  // Removes from the cache what this build has not used.
  void Prune() const;

  const std::set<std::string>& files_read() const { return files_read_; }
  int compiled() const { return compiled_; }

 private:
  struct Step {
    std::string label;
    Words command;
    bool is_kernel = false;
  };

  Words Start(bool is_kernel, const Words& flags) const;
  Words Compile(const std::vector<Preprocessed>& units, const Words& flags);
  std::filesystem::path Link(const Words& objects, const Words& options, const Words& flags);
  void Run(const std::vector<Step>& steps) const;
  std::string Ask(const std::string& question) const;
  Words Isolation(const std::filesystem::path& object, const std::string& pattern) const;
  std::filesystem::path Product(const Words& ingredients, std::string_view extension);

  const compiler::Compilers compilers_;
  compiler::Attempt for_kernels_;
  std::map<std::string, bool> is_clang_;  // for each compiler that has been used
  Words flags_;
  Words flags_without_outputs_;  // for the steps that run before every header is known
  Words outputs_of_flags_;
  const std::filesystem::path cache_;
  const size_t jobs_;
  const Descriptor lock_;
  const ScratchFolder scratch_;
  Inputs inputs_;
  // In falling order, a longer name is replaced before the name that it starts with.
  std::map<std::string, std::string, std::greater<>> names_for_messages_;
  std::set<std::filesystem::path> used_;
  std::set<std::string> files_read_;
  int compiled_ = 0;
};

}  // namespace foothill::opbuild
