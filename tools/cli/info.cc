#include "foothill/info.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/soc.h"
#include "cli/commands.h"

namespace foothill::cli {
namespace {

void PrintInfo() {
  const Info info = GetInfo();
  fmt::print("Foothill {}\n", info.version);
  fmt::print("Engine       {}\n", info.engine);
  fmt::print("SIMD target  {} (this CPU runs {})\n", info.simd_target,
             fmt::join(info.simd_targets, ", "));
  fmt::print("Threads      {}\n", info.threads);
  fmt::print("Devices      {}\n", info.devices);
  for (const std::string& gpu : info.gpus) fmt::print("             {}\n", gpu);
  fmt::print("cuda engine  {}; it has not yet run on a GPU\n",
             info.has_cuda_module ? "built" : "not built");
  fmt::print("SoC profile  {}: {} vector cores, {} bytes of UB{}\n", info.soc, info.vector_cores,
             info.unified_buffer_bytes,
             info.soc_is_set
                 ? ""
                 : "\n             (FOOTHILL_SOC is unset, so every operator is available)");
  size_t width = 0;
  for (const OperatorInfo& op : info.operators) width = std::max(width, op.name.size());
  fmt::print("\n{:<{}}  {:<20}{}\n", "Operator", width, "Engines", "Dtypes");
  for (const OperatorInfo& op : info.operators) {
    fmt::print(
        "{:<{}}  {:<20}{}\n", op.name, width, fmt::format("{}", fmt::join(op.engines, " ")),
        op.dtypes.empty() ? "not on " + info.soc : fmt::format("{}", fmt::join(op.dtypes, " ")));
  }
}

void PrintProducts() {
  constexpr std::string_view kRow = "{:<18}{:>12}{:>14}{:>9}{:>9}{:>10}{:>6}\n";
  fmt::print(kRow, "Product", "Cube cores", "Vector cores", "UB, KiB", "L1, KiB", "L0C, KiB",
             "bf16");
  for (const Soc& soc : Socs()) {
    fmt::print(kRow, soc.name, soc.cube_cores, soc.vector_cores, soc.unified_buffer_bytes >> 10,
               soc.l1_bytes >> 10, soc.l0c_bytes >> 10,
               (soc.family & kSocsWithBfloat16) != 0 ? "yes" : "no");
  }
}

}  // namespace

void AddInfoCommand(CLI::App& app) {
  CLI::App* info =
      app.add_subcommand("info", "Show the version, SIMD target, threads, product and operators");
  const auto products = std::make_shared<bool>(false);
  info->add_flag("--products", *products, "List the Ascend products that FOOTHILL_SOC can name");
  info->footer("Example:\n  FOOTHILL_SOC=Ascend910B3 foothill info");
  info->callback([products] { *products ? PrintProducts() : PrintInfo(); });
}

}  // namespace foothill::cli
