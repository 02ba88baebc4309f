#include "foothill/info.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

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
  fmt::print("\n{:<26}{:<20}{}\n", "Operator", "Engines", "Dtypes");
  for (const OperatorInfo& op : info.operators) {
    fmt::print(
        "{:<26}{:<20}{}\n", op.name, fmt::format("{}", fmt::join(op.engines, " ")),
        op.dtypes.empty() ? "not on " + info.soc : fmt::format("{}", fmt::join(op.dtypes, " ")));
  }
}

}  // namespace

void AddInfoCommand(CLI::App& app) {
  app.add_subcommand("info", "Show the version, SIMD target, threads, SoC profile and operators")
      ->footer("Example:\n  FOOTHILL_SOC=Ascend910B3 foothill info")
      ->callback(PrintInfo);
}

}  // namespace foothill::cli
