// msopgen gen: a project with an operator's first sources, and the files that build it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/soc.h"
#include "base/text.h"
#include "os/files.h"
#include "toolkit/options.h"
#include "toolkit/skeleton.h"

namespace foothill::toolkit {
namespace {

constexpr std::string_view kMsopgenUsage =
    "usage: msopgen gen -i OPERATOR.json -c ai_core-PRODUCT[,...] -lan cpp [-out FOLDER] [-op "
    "TYPE] [-m 1]\n"
    "Foothill has no other part of msopgen.";

Words ConfigsIn(const std::string& units) {
  Words configs;
  for (const std::string& unit : Split(units, ',')) {
    const std::string_view text = Trimmed(unit);
    const size_t dash = text.find('-');
    const Soc* soc = FindSocOfConfig(text.substr(dash + 1));
    if (soc == nullptr || text.starts_with("aicpu")) {
      throw std::invalid_argument(fmt::format("-c is {}; it must be ai_core- and then one of {}",
                                              Quoted(unit), SocNames(kEverySoc)));
    }
    if (std::ranges::count(configs, ConfigOf(*soc)) == 0) configs.emplace_back(ConfigOf(*soc));
  }
  return configs;
}

Skeleton BuildFilesOf(const std::filesystem::path& install, const Words& configs) {
  const std::filesystem::path project = install / "share/foothill/project";
  Skeleton files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(project)) {
    if (!entry.is_regular_file()) continue;
    files[entry.path().lexically_relative(project)] = Replaced(
        ReadFile(entry.path()), "@COMPUTE_UNITS@", fmt::format("{}", fmt::join(configs, ";")));
  }
  return files;
}

}  // namespace

void RunMsopgen(const std::filesystem::path& install, const Words& arguments) {
  const Options options(arguments);
  if (options.Has("h") || options.Has("help")) return fmt::print("{}\n", kMsopgenUsage);
  if (options.plain() != Words{"gen"} ||
      !EqualIgnoringCase(options.Get({"lan", "language"}, "cpp"), "cpp"))
    throw std::invalid_argument(std::string(kMsopgenUsage));
  const std::string input = options.Require({"input", "i"});
  const Words configs = ConfigsIn(options.Require({"compute_unit", "c"}));
  const std::filesystem::path folder = options.Get({"out", "output"}, ".");
  Skeleton files = SkeletonOf(ReadFile(input), input, options.Get({"op", "operator"}), configs);
  if (options.Get({"m", "mode"}) != "1") files.merge(BuildFilesOf(install, configs));
  const auto held = UnfinishedPath::Hold();  // A signal must not leave half a project.
  for (const auto& [name, text] : files) {
    // Scripts run this again over a project that has its real sources by then.
    if (std::filesystem::exists(std::filesystem::symlink_status(folder / name))) {
      fmt::print("Kept {}, which exists already\n", Printable((folder / name).native()));
      continue;
    }
    MakeFolder((folder / name).parent_path());
    WriteFile(folder / name, text);
    if (name.extension() == ".sh") {
      std::filesystem::permissions(folder / name, std::filesystem::perms::owner_exec,
                                   std::filesystem::perm_options::add);
    }
  }
  fmt::print("Wrote the project {}. Its build.sh builds it, with Foothill.\n",
             Printable(folder.native()));
}

}  // namespace foothill::toolkit
