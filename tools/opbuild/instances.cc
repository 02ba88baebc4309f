#include "opbuild/instances.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "base/text.h"
#include "cc/command_line.h"
#include "cc/core_marks.h"
#include "cc/entries.h"
#include "opbuild/kernel_text.h"

namespace foothill::opbuild {
namespace {

std::string NameOr(const isa::Name& given, const std::string& usual) {
  return given == "" ? usual : given.c_str();
}

SourceFile SourceOf(const DefinedOperator& op, const std::filesystem::path& file, Words flags,
                    const Instance& instance) {
  Words chosen;
  for (const auto* side : {&op.definition.inputs, &op.definition.outputs}) {
    for (const ops::OpParamDef& parameter : *side) {
      std::string name = parameter.name.c_str();
      for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
      const isa::DtypeFacts dtype = isa::FactsOfDtype(parameter.dtypes[instance.combination]);
      if (dtype.in_kernels != nullptr)
        flags.push_back(fmt::format("-DDTYPE_{}={}", name, dtype.in_kernels));
      flags.push_back(fmt::format("-DORIG_DTYPE_{}={}", name, dtype.name));
      flags.push_back(fmt::format("-DFORMAT_{}={}", name,
                                  static_cast<int>(parameter.FormatIn(instance.combination))));
      chosen.emplace_back(dtype.name);
    }
  }
  const isa::TilingLayout* tiling = op.tiling;
  if (instance.key) {
    flags.push_back(fmt::format("-DTILING_KEY_VAR={}UL", *instance.key));
    chosen.push_back(fmt::format("key {}", *instance.key));
    if (op.tiling_by_key.contains(*instance.key)) tiling = op.tiling_by_key.at(*instance.key);
  }
  if (tiling != nullptr)
    flags.push_back(fmt::format("-DFOOTHILL_REGISTERED_TILING={}", tiling->name));
  return {fmt::format("compiling {} for ({})", file.native(), fmt::join(chosen, ", ")), file, flags,
          /*is_kernel=*/true};
}

// Otherwise all keys would come to the same text, which is slow to find out.
bool DependsOnKey(const DefinedOperator& op, const Preprocessed& unit) {
  return !op.tiling_by_key.empty() ||
         std::ranges::any_of(FilesIn(unit.text), [](const std::string& file) {
           return !file.ends_with("ascendc/kernel/tiling.h") &&
                  std::filesystem::is_regular_file(file) &&
                  ReadFile(file).find("TILING_KEY_VAR") != std::string::npos;
         });
}

}  // namespace

Words IncludesFor(const std::filesystem::path& file) {
  const std::filesystem::path folder = file.parent_path();
  std::filesystem::path top = folder.parent_path();
  if (folder.filename() == "op_api" && top.filename() == "op_host") top = top.parent_path();
  return {"-I", folder, "-I", top / "op_kernel", "-I", top / "op_host"};
}

std::string KernelStemOf(const DefinedOperator& op) {
  return NameOr(op.definition.core.main_config.file, SnakeCase(op.type));
}

std::string EntryNameOf(const DefinedOperator& op) {
  return NameOr(op.definition.core.main_config.entry, SnakeCase(op.type));
}

std::filesystem::path KernelFileOf(const DefinedOperator& op,
                                   const std::vector<std::filesystem::path>& files, bool is_alone) {
  const std::string stem = KernelStemOf(op);
  for (const std::filesystem::path& file : files) {
    if (AreAlike(file.stem().native(), stem)) return file;
  }
  if (is_alone && files.size() == 1) return files[0];
  throw std::runtime_error(
      fmt::format("{} has no kernel: op_kernel/{}.cpp is missing", op.type, Printable(stem)));
}

Words PreprocessorFlagsFor(const DefinedOperator& op, const KernelOptions& options) {
  Words given;
  for (const auto& [type, option] : options) {
    if (type == op.type || EqualIgnoringCase(type, "ALL")) given.push_back(option);
  }
  Words flags;
  for (const compiler::Argument& argument : compiler::ParseCommandLine(given).arguments) {
    if (compiler::IsAmong(argument.words[0].substr(0, 2), {"-D", "-U", "-I", "-i"}))
      flags = flags + argument.words;
  }
  return flags;
}

Kernel PrepareKernel(Toolchain& toolchain, const DefinedOperator& op,
                     const std::filesystem::path& file, const Words& flags,
                     std::vector<size_t> combinations) {
  if (combinations.empty()) {
    combinations.resize(op.definition.Combinations());
    std::iota(combinations.begin(), combinations.end(), 0);
  }
  const Words common = Words{"-include", toolchain.Keep(PreludeOf(op), ".h"),
                             fmt::format("-D__global__={}", compiler::kEntryMark)} +
                       IncludesFor(file) + flags;
  Kernel kernel{SourceOf(op, file, common, {combinations.front(), std::nullopt, ""})};
  const auto preprocess = [&](const std::vector<Instance>& instances) {
    std::vector<SourceFile> sources;
    sources.reserve(instances.size());
    for (const Instance& instance : instances)
      sources.push_back(SourceOf(op, file, common + Words{compiler::kMarkFunctionsFlag}, instance));
    std::vector<Preprocessed> units = toolchain.Preprocess(sources);
    for (Preprocessed& unit : units) unit.text = compiler::TakeCoreMarks(unit.text);
    return units;
  };
  const auto add = [&](Instance instance, Preprocessed unit) {
    AddEnter(unit, EntryNameOf(op), op.definition.inputs.size() + op.definition.outputs.size(),
             toolchain.imitates_clang());
    instance.symbol = unit.only_symbol;
    if (std::ranges::count(kernel.units, unit.only_symbol, &Preprocessed::only_symbol) == 0)
      kernel.units.push_back(std::move(unit));
    kernel.instances.push_back(instance);
    return instance.symbol;
  };

  std::vector<Instance> general;
  general.reserve(combinations.size());
  for (const size_t combination : combinations) general.push_back({combination, std::nullopt, ""});
  const std::vector<Preprocessed> texts = preprocess(general);
  std::vector<Instance> keyed;
  for (size_t i = 0; i < general.size(); ++i) {
    const std::set<uint64_t> keys = KeysIn(texts[i].text);
    const bool has_own = !keys.empty() && DependsOnKey(op, texts[i]);
    const std::string symbol = has_own ? "" : add(general[i], texts[i]);
    for (const uint64_t key : keys)
      (has_own ? keyed : kernel.instances).push_back({combinations[i], key, symbol});
  }
  std::vector<Preprocessed> keyed_texts = preprocess(keyed);
  for (size_t i = 0; i < keyed.size(); ++i) add(keyed[i], std::move(keyed_texts[i]));
  return kernel;
}

}  // namespace foothill::opbuild
