#include "opbuild/build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <thread>

#include "base/soc.h"
#include "base/text.h"
#include "opbuild/interface.h"
#include "opbuild/kernel_text.h"
#include "os/output_file.h"

namespace foothill::opbuild {
namespace {

namespace fs = std::filesystem;

// Ascend's headers bring these in, and operators rely on that.
constexpr std::string_view kHostPrelude =
    "#include <algorithm>\n#include <cmath>\n#include <cstdio>\n#include <iostream>\n#include "
    "<map>\n"
    "#include <memory>\n#include <string>\n#include <vector>\n";

struct Sources {
  std::vector<fs::path> hosts;
  std::vector<fs::path> kernels;
};

Sources SourcesOf(const std::vector<fs::path>& folders) {
  Sources sources;
  for (const fs::path& folder : folders) {
    // One folder may hold the kernel of an operator that another defines.
    const bool may_be_half = folders.size() > 1 && (fs::is_directory(folder / "op_host") ||
                                                    fs::is_directory(folder / "op_kernel"));
    for (const auto& [name, files] :
         {std::pair("op_host", &sources.hosts), std::pair("op_kernel", &sources.kernels)}) {
      if (!fs::is_directory(folder / name)) {
        if (may_be_half) continue;
        throw std::invalid_argument(
            fmt::format("{} has no folder {}", Quoted(folder.native()), name));
      }
      for (const fs::directory_entry& entry :
           fs::directory_iterator(fs::canonical(folder) / name)) {
        const fs::path& file = entry.path();
        const std::string extension = file.extension();
        const bool is_source = EqualIgnoringCase(extension, ".cpp") ||
                               EqualIgnoringCase(extension, ".cc") ||
                               EqualIgnoringCase(extension, ".asc");
        if (is_source && !file.filename().native().starts_with('.')) files->push_back(file);
      }
      std::ranges::sort(*files);
      files->erase(std::unique(files->begin(), files->end()), files->end());
    }
  }
  if (sources.hosts.empty()) throw std::invalid_argument("op_host has no .cpp file");
  return sources;
}

std::string ProductOf(const Request& request) {
  if (request.soc.empty()) return "";
  if (const Soc* soc = FindSocOfBuild(request.soc)) return std::string(soc->name);
  throw std::invalid_argument(
      fmt::format("--soc is {}; it must be one of {}", Quoted(request.soc), SocNames(kEverySoc)));
}

std::string ForMake(std::string_view path) {
  std::string text;
  for (const char c : path)
    text += fmt::format("{}{}", c == '$' ? "$" : c == ' ' || c == '#' ? "\\" : "", c);
  return text;
}

// In one step, since a running program may have the earlier file loaded. Returns whether the
// file has changed.
bool Replace(const fs::path& file, const std::string& bytes) {
  if (fs::exists(file) && ReadFile(file) == bytes) return false;
  OutputFile output(file, true, {});
  output.Write(bytes.data(), bytes.size());
  output.Commit();
  return true;
}

class Builder {
 public:
  Builder(const Request& request, const fs::path& cache)
      : request_(request),
        sources_(SourcesOf(request.folders)),
        soc_(ProductOf(request)),
        toolchain(request.compiler,
                  request.flags +
                      Words{"-I", request.root / "include", "-I", request.root / "include/ascendc"},
                  cache, request.jobs != 0 ? request.jobs : std::thread::hardware_concurrency()) {
    toolchain.AddInputs({sources_.kernels.begin(), sources_.kernels.end()});
    std::vector<SourceFile> files;
    const fs::path prelude = toolchain.Keep(kHostPrelude, ".h");
    for (const fs::path& file : sources_.hosts)
      files.push_back(
          {"compiling " + file.native(), file, Words{"-include", prelude} + IncludesFor(file)});
    units_ = toolchain.Preprocess(files);
    Choose(ReadDefinitions(toolchain.PlainLibrary(units_)));
  }

  Words Compile(bool with_phases) {
    std::string text = "#include \"ascendc/register/built_operator.h\"\n";
    std::string list;
    for (const DefinedOperator& op : operators) {
      RequireBuildable(op);
      Kernel kernel = PrepareKernel(toolchain, op, sources_.kernels, is_alone_);
      text += TableOf(op, kernel, soc_) + (with_phases ? PhasesOf(op) : "");
      list += fmt::format("&foothill_operator_{}, ", op.type);
      std::ranges::move(kernel.units, std::back_inserter(units_));
      kernel_files.push_back(kernel.file);
      summaries_.push_back(fmt::format("aclnn{}: {}", op.type,
                                       Counted(std::ssize(kernel.units), "kernel instance")));
    }
    if (with_phases) {
      text += fmt::format(
          R"(extern "C" __attribute__((visibility("default"))) )"
          "const foothill::isa::BuiltOperator* const foothill_operators[] = {{{}nullptr}};\n",
          list);
    }
    units_.push_back(
        toolchain.Preprocess({{"compiling the interface", toolchain.Keep(text, ".cpp")}})[0]);
    return toolchain.Compile(units_);
  }

  Outcome Finish(const fs::path& product, const fs::path& file) const {
    toolchain.inputs().RefuseAsOutput(file);
    const bool has_changed = Replace(file, ReadFile(product));
    toolchain.Prune();
    return {file, summaries_, toolchain.compiled(), has_changed};
  }

 private:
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
    operators = std::move(all);
  }

  const Request& request_;
  const Sources sources_;
  const std::string soc_;
  bool is_alone_ = false;
  std::vector<Preprocessed> units_;
  Words summaries_;

 public:
  Toolchain toolchain;
  std::vector<DefinedOperator> operators;
  std::vector<fs::path> kernel_files;  // one for each of those
};

bool IsGenerated(const fs::path& header) {
  return fs::is_regular_file(header) &&
         ReadFile(header).starts_with("/* Written by foothill op build");
}

// Where Ascend's rule for names is in doubt, the kernel's file shows how it came out.
void WriteHeaders(const Builder& builder, const fs::path& folder) {
  std::set<fs::path> written;
  for (size_t i = 0; i < builder.operators.size(); ++i) {
    const DefinedOperator& op = builder.operators[i];
    for (const std::string& stem : {SnakeCase(op.type), builder.kernel_files[i].stem().native()}) {
      if (!AreAlike(stem, op.type)) continue;
      const fs::path& header = *written.insert(folder / fmt::format("aclnn_{}.h", stem)).first;
      if (!IsGenerated(header)) builder.toolchain.inputs().RefuseAsOutput(header);
      UpdateFile(header, HeaderOf(op));
    }
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!written.contains(entry.path()) && IsGenerated(entry.path())) fs::remove(entry.path());
  }
}

void Lead(const fs::path& link, const fs::path& library) {
  const fs::path unfinished = link.parent_path() / ".link";
  const auto held = UnfinishedPath::Hold();
  fs::remove(unfinished);
  if (symlink(library.lexically_relative(link.parent_path()).c_str(), unfinished.c_str()) != 0)
    FailOnFile("write", link);
  Rename(unfinished, link, true);
}

}  // namespace

Outcome BuildVendor(const Request& request, const fs::path& prefix, const std::string& vendor) {
  if (!IsIdentifier(vendor) || vendor == "customize_nn") {
    throw std::invalid_argument(
        fmt::format("--vendor is {}; it must be of letters, digits and underscores, and not "
                    "customize_nn, which is Foothill's own",
                    Quoted(vendor)));
  }
  const fs::path top = fs::absolute(prefix).lexically_normal();
  const fs::path home = top / "opp/vendors" / vendor;
  Builder builder(request, home / ".cache");
  const Words objects = builder.Compile(true);
  const fs::path exports =
      builder.toolchain.Keep("{ global: aclnn*; foothill_operators; local: *; };\n", ".map");
  const fs::path lib64 = request.root / "lib64";
  // A toolkit's lib64 comes first in every search, and there the plain name leads to libfoothill.
  // So within a toolkit that link is led here, and elsewhere programs get a name of its own to look
  // for.
  const bool is_in_toolkit = fs::exists(top / "lib64/libfoothill.so");
  const fs::path link =
      is_in_toolkit ? top / "lib64/libcust_opapi.so"
                    : home / ("op_api/lib/libcust_opapi.so." + Digest(home.native()).substr(0, 8));
  // nodelete: queued work and reports point into it.
  const fs::path product = builder.toolchain.Link(
      objects, {"-Wl,-z,nodelete,-Bsymbolic,-soname," + link.filename().native(), "-Xlinker",
                "--version-script=" + exports.native(), "-Wl,-rpath,$ORIGIN/../../../../../lib64",
                "-Xlinker", "-rpath", "-Xlinker", lib64, "-L", lib64, "-lfoothill"});
  builder.toolchain.inputs().RefuseAsOutput(link);
  MakeFolder(home / "op_api/include");
  MakeFolder(home / "op_api/lib");
  WriteHeaders(builder, home / "op_api/include");
  Outcome outcome = builder.Finish(product, home / "op_api/lib/libcust_opapi.so");
  Lead(link, outcome.file);
  return outcome;
}

Outcome BuildObject(const Request& request, const fs::path& object) {
  Builder builder(request, fs::absolute(object).native() + ".cache");
  const fs::path product = builder.toolchain.Merge(builder.Compile(false), "foothill_operator_*");
  std::string rule = ForMake(object.native()) + ':';
  for (const std::string& file : builder.toolchain.files_read()) rule += " \\\n  " + ForMake(file);
  WriteFile(object.native() + ".d", rule + '\n');
  return builder.Finish(product, object);
}

}  // namespace foothill::opbuild
