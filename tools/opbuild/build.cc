#include "opbuild/build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <thread>

#include "base/soc.h"
#include "base/text.h"
#include "base/vendors.h"
#include "cc/tokens.h"
#include "opbuild/interface.h"
#include "opbuild/kernel_text.h"
#include "os/output_file.h"

namespace foothill::opbuild {
namespace {

namespace fs = std::filesystem;

std::string ProductOf(const Request& request) {
  if (request.soc.empty()) return "";
  if (const Soc* soc = FindSocOfBuild(request.soc)) return std::string(soc->name);
  throw std::invalid_argument(
      fmt::format("--soc is {}; it must be one of {}", Quoted(request.soc), SocNames(kEverySoc)));
}

// Products come in Foothill's order, so that the default one wins. The result may be empty.
std::string ProductAmong(const Words& compute_units, const DefinedOperator& op) {
  for (const Soc& soc : Socs()) {
    const auto has_it = [&](const auto& name) { return IsOfFamily(soc, name.c_str()); };
    if (std::ranges::any_of(compute_units, has_it) &&
        std::ranges::any_of(op.definition.core.families, has_it))
      return std::string(soc.name);
  }
  return "";
}

std::string ForMake(std::string_view path) {
  std::string text;
  for (const char c : path)
    text += fmt::format("{}{}", c == '$' ? "$" : c == ' ' || c == '#' ? "\\" : "", c);
  return text;
}

using Headers = std::map<std::string, std::string>;  // the text for each file name

bool IsGenerated(const fs::path& header) {
  return fs::is_regular_file(header) && ReadFile(header).starts_with(kGeneratedMark);
}

// Leaves in the folder these headers, and no others that a build wrote.
void WriteHeaders(const Headers& headers, const fs::path& folder, const Inputs& inputs) {
  MakeFolder(folder);
  for (const auto& [name, text] : headers) {
    if (!IsGenerated(folder / name)) inputs.RefuseAsOutput(folder / name);
    UpdateFile(folder / name, text);
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!headers.contains(entry.path().filename()) && IsGenerated(entry.path()))
      fs::remove(entry.path());
  }
}

// Returns the names of the aclnn functions that the text defines.
std::set<std::string> FunctionsDefinedIn(std::string_view preprocessed) {
  const compiler::Tokens tokens(preprocessed);
  std::set<std::string> names;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].starts_with("aclnn") || tokens[i + 1] != "(") continue;
    const size_t after = tokens.Partner(i + 1).value_or(tokens.size()) + 1;
    const std::string_view next = tokens[tokens[after] == "noexcept" ? after + 1 : after];
    if (next == "{" || next == "try") names.emplace(tokens[i]);
  }
  return names;
}

Sources SourcesFor(const Request& request) {
  Sources sources = SourcesOf(request.folders, request.listed);
  if (!request.ignores_api) return sources;
  sources.apis.clear();
  sources.api_headers.clear();
  return sources;
}

// Without its C name a function could not be called, and its generated form is left out too.
void RequireCLinkage(const std::set<std::string>& functions, const Words& objects) {
  for (const std::string& object : objects) {
    const std::string bytes = ReadFile(object);
    for (const std::string& function : functions) {
      if (bytes.find(fmt::format("{}_Z{}{}", '\0', function.size(), function)) == std::string::npos)
        continue;
      throw std::runtime_error(
          fmt::format(R"(op_api defines {} as a C++ function; declare it extern "C")", function));
    }
  }
}

class Builder {
 public:
  Builder(const Request& request, const fs::path& cache)
      : request_(request),
        sources_(SourcesFor(request)),
        soc_(ProductOf(request)),
        toolchain(request.compilers,
                  request.flags +
                      Words{"-I", request.root / "include", "-I", request.root / "include/ascendc"},
                  cache, request.jobs != 0 ? request.jobs : std::thread::hardware_concurrency()) {
    toolchain.AddInputs({sources_.kernels.begin(), sources_.kernels.end()});
    toolchain.AddInputs({sources_.apis.begin(), sources_.apis.end()});
    toolchain.AddInputs({sources_.api_headers.begin(), sources_.api_headers.end()});
    units_ = PreprocessHost(sources_.hosts, {});
    Choose(ReadDefinitions(toolchain.PlainLibrary(units_)));
    for (const DefinedOperator& op : operators_) {
      RequireBuildable(op);
      kernel_files_.push_back(request.kernel_of.contains(op.type)
                                  ? fs::canonical(request.kernel_of.at(op.type))
                                  : KernelFileOf(op, sources_.kernels, is_alone_));
    }
  }

  // Returns objects that have each operator's kernels and table. They have the aclnn functions
  // too, if there is an `inner`, which is a folder for private headers.
  Words CompileAll(const std::optional<fs::path>& inner) {
    if (inner) PrepareHandWritten(*inner);
    Words objects;
    toolchain.WithKernelCompiler([&] {
      std::vector<Preprocessed> units = units_;
      const std::string interface = PrepareKernels(units) + (inner ? Functions() : "");
      units.push_back(toolchain.Preprocess(
          {{"compiling the interface", toolchain.Keep(interface, ".cpp")}})[0]);
      objects = toolchain.Compile(units);
    });
    std::set<std::string> replaced;
    for (const DefinedOperator& op : operators_) {
      for (const std::string& phase : {"aclnn" + op.type, "aclnn" + op.type + "GetWorkspaceSize"}) {
        if (hand_written_.contains(phase)) replaced.insert(phase);
      }
    }
    if (!replaced.empty()) RequireCLinkage(replaced, objects);
    return objects;
  }

  // A generated header would have the wrong arguments for a function that is written by hand.
  Headers PublicHeaders() const {
    Headers headers = GeneratedHeaders("aclnn");
    for (const fs::path& file : sources_.api_headers) {
      headers[file.filename()] =
          fmt::format("{}, as a copy of the one in op_api. */\n{}", kGeneratedMark,
                      Replaced(ReadFile(file), "\xEF\xBB\xBF", ""));
    }
    return headers;
  }

  Outcome Finish(const fs::path& product, const fs::path& file) const {
    toolchain.inputs().RefuseAsOutput(file);
    const bool has_changed = ReplaceFile(file, ReadFile(product));
    toolchain.Prune();
    return {file, summaries_ + api_summaries_, toolchain.compiled(), has_changed, for_editor_};
  }

 private:
  // Returns the text of the operators' tables.
  std::string PrepareKernels(std::vector<Preprocessed>& units) {
    std::string text = "#include \"ascendc/register/built_operator.h\"\n";
    summaries_.clear();
    for (const DefinedOperator& op : operators_) {
      const fs::path& file = kernel_files_[summaries_.size()];
      Kernel kernel =
          PrepareKernel(toolchain, op, file, PreprocessorFlagsFor(op, request_.kernel_options));
      text += TableOf(op, kernel, soc_.empty() ? ProductAmong(request_.compute_units, op) : soc_);
      std::ranges::move(kernel.units, std::back_inserter(units));
      for_editor_[file] = toolchain.EditorCommand(kernel.source);
      summaries_.push_back(fmt::format("aclnn{}: {}", op.type,
                                       Counted(std::ssize(kernel.units), "kernel instance")));
    }
    return text;
  }

  // Returns the text of the aclnn functions that are not written by hand.
  std::string Functions() const {
    std::string text;
    std::string list;
    for (const DefinedOperator& op : operators_) {
      const std::string function = "aclnn" + op.type;
      if (!hand_written_.contains(function + "GetWorkspaceSize"))
        text += FirstPhaseOf(op, function);
      if (!hand_written_.contains(function)) text += SecondPhaseOf(op, function);
      if (!sources_.apis.empty())
        text +=
            FirstPhaseOf(op, "aclnnInner" + op.type) + SecondPhaseOf(op, "aclnnInner" + op.type);
      list += fmt::format("&foothill_operator_{}, ", op.type);
    }
    return text +
           fmt::format(
               R"(extern "C" __attribute__((visibility("default"))) )"
               "const foothill::isa::BuiltOperator* const foothill_operators[] = {{{}nullptr}};\n",
               list);
  }

  void PrepareHandWritten(const fs::path& inner) {
    if (sources_.apis.empty()) return;
    WriteHeaders(GeneratedHeaders("aclnnInner"), inner, toolchain.inputs());
    for (Preprocessed& unit : PreprocessApis(inner)) {
      hand_written_.merge(FunctionsDefinedIn(unit.text));
      units_.push_back(std::move(unit));
    }
    for (const std::string& function : hand_written_) {
      if (hand_written_.contains(function + "GetWorkspaceSize"))
        api_summaries_.push_back(
            function + ": written by hand, in op_api" +
            (sources_.api_headers.empty() ? ", which has no aclnn*.h to install" : ""));
    }
  }

  // A folder that needs more of Ascend's op_api layer than Foothill has still gets its kernels.
  std::vector<Preprocessed> PreprocessApis(const fs::path& inner) {
    try {
      return PreprocessHost(sources_.apis, {"-I", inner});
    } catch (const std::runtime_error&) {
      const std::string lacking = UnsupportedHeaderIn(sources_, request_.root / "include");
      if (lacking.empty()) throw;
      fmt::print(stderr,
                 "foothill: warning: op_api is left out, because it includes {}, which Foothill "
                 "does not have; "
                 "every aclnn function is generated from its definition instead\n",
                 Quoted(lacking));
      sources_.api_headers.clear();
      return {};
    }
  }

  std::vector<Preprocessed> PreprocessHost(const std::vector<fs::path>& paths, const Words& flags) {
    std::vector<SourceFile> files;
    files.reserve(paths.size());
    const Words common =
        Words{"-include",
              toolchain.Keep("#include \"ascendc/register/standard_library.h\"\n", ".h")} +
        flags;
    for (const fs::path& file : paths) {
      files.push_back({"compiling " + file.native(), file, common + IncludesFor(file)});
      for_editor_[file] = toolchain.EditorCommand(files.back());
    }
    return toolchain.Preprocess(files);
  }

  // Where Ascend's rule for names is in doubt, the kernel's file shows how it came out.
  Headers GeneratedHeaders(const std::string& prefix) const {
    Headers headers;
    for (size_t i = 0; i < operators_.size(); ++i) {
      const DefinedOperator& op = operators_[i];
      if (hand_written_.contains(prefix + op.type + "GetWorkspaceSize")) continue;
      for (const std::string& stem : {SnakeCase(op.type), kernel_files_[i].stem().native()}) {
        if (AreAlike(stem, op.type))
          headers[fmt::format("{}_{}.h", prefix, stem)] = HeaderOf(op, prefix + op.type);
      }
    }
    return headers;
  }

  void Choose(std::vector<DefinedOperator> all) {
    if (all.empty()) throw std::runtime_error("op_host registers no operator with OP_ADD");
    is_alone_ = all.size() == 1;
    Words types;
    for (const DefinedOperator& op : all) types.push_back(op.type);
    for (const std::string& type : request_.only) {
      if (std::ranges::count(types, type) == 0)
        throw std::invalid_argument(fmt::format("--only is {}; the operators are {}", Quoted(type),
                                                fmt::join(types, ", ")));
    }
    std::erase_if(all, [&](const DefinedOperator& op) {
      return !request_.only.empty() && std::ranges::count(request_.only, op.type) == 0;
    });
    operators_ = std::move(all);
  }

  const Request& request_;
  Sources sources_;
  const std::string soc_;
  bool is_alone_ = false;
  std::vector<Preprocessed> units_;
  Words summaries_;
  Words api_summaries_;
  EditorCommands for_editor_;
  std::vector<DefinedOperator> operators_;
  std::vector<fs::path> kernel_files_;  // one for each operator
  std::set<std::string> hand_written_;

 public:
  Toolchain toolchain;
};

}  // namespace

Outcome BuildVendor(const Request& request, const fs::path& prefix, const std::string& vendor) {
  if (!IsIdentifier(vendor) || vendor == kOwnVendor) {
    throw std::invalid_argument(
        fmt::format("--vendor is {}; it must be of letters, digits and underscores, and not "
                    "customize_nn, which is Foothill's own",
                    Quoted(vendor)));
  }
  const fs::path top = fs::absolute(prefix).lexically_normal();
  const fs::path home = top / "opp/vendors" / vendor;
  // A project's installer leaves this folder read-only.
  std::error_code not_ours;
  fs::permissions(home.parent_path(), fs::perms::owner_write, fs::perm_options::add, not_ours);
  Builder builder(request, home / ".cache");
  const Words objects = builder.CompileAll(home / ".cache/include");
  const fs::path exports =
      builder.toolchain.Keep("{ global: aclnn*; foothill_operators; local: *; };\n", ".map");
  const fs::path lib64 = request.root / "lib64";
  // A toolkit's lib64 comes first in every search, and there the plain name leads to libfoothill.
  // So within a toolkit that link is led here, and elsewhere programs get a name of its own to look
  // for.
  const bool is_in_toolkit = fs::exists(top / "lib64/libfoothill.so");
  const fs::path link =
      is_in_toolkit ? top / "lib64/libcust_opapi.so"
      : request.is_for_package
          ? home / kVendorLibrary
          : home / ("op_api/lib/libcust_opapi.so." + Digest(home.native()).substr(0, 8));
  // nodelete: queued work and reports point into it.
  const fs::path product = builder.toolchain.Link(
      objects, {"-Wl,-z,nodelete,-Bsymbolic,-soname," + link.filename().native(), "-Xlinker",
                "--version-script=" + exports.native(), "-Wl,-rpath,$ORIGIN/../../../../../lib64",
                "-Xlinker", "-rpath", "-Xlinker", lib64, "-L", lib64, "-lfoothill"});
  builder.toolchain.inputs().RefuseAsOutput(link);
  MakeFolder(home / "op_api/lib");
  WriteHeaders(builder.PublicHeaders(), home / "op_api/include", builder.toolchain.inputs());
  Outcome outcome = builder.Finish(product, home / kVendorLibrary);
  if (link != outcome.file) ReplaceLink(link, outcome.file.lexically_relative(link.parent_path()));
  // An editor takes the flags of a driver, which is not built here, from its neighbours.
  for (auto& [file, command] : outcome.for_editor)
    command = command + Words{"-I", home / "op_api/include"};
  return outcome;
}

Outcome BuildObject(const Request& request, const fs::path& object) {
  Builder builder(request, fs::absolute(object).native() + ".cache");
  const fs::path product =
      builder.toolchain.Merge(builder.CompileAll(std::nullopt), "foothill_operator_*");
  std::string rule = ForMake(object.native()) + ':';
  for (const std::string& file : builder.toolchain.files_read()) rule += " \\\n  " + ForMake(file);
  WriteFile(object.native() + ".d", rule + '\n');
  return builder.Finish(product, object);
}

}  // namespace foothill::opbuild
