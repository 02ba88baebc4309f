#include "ops/aicore_engine.h"

#include "base/bytes.h"
#include "base/overlap.h"
#include "base/settings.h"
#include "launch/registry.h"
#include "launch/run.h"
#include "launch/tiling.h"
#include "ops/staging.h"

namespace foothill {
namespace {

// Blocks run in any order, so such an input could be overwritten before it is read.
bool PartlyOverlapsAnOutput(const Operator& op, const Arguments& arguments,
                            const TensorView& input) {
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    if (!op.parameters[i].IsWritten()) continue;
    const TensorView& output = arguments.Tensor(i);
    if (input.IsContiguous() && output.IsContiguous() && Overlap(input, output) &&
        !SameElements(input, output))
      return true;
  }
  return false;
}

}  // namespace

std::shared_ptr<const Tiling> TileForAicore(const Operator& op, const Arguments& arguments,
                                            Engine engine) {
  if (engine != Engine::kAicore || op.aicore == nullptr || arguments.Tensor(0).Count() == 0)
    return nullptr;
  std::vector<TensorSpec> inputs;
  std::vector<Attribute> attributes;
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    if (op.parameters[i].IsRead()) {
      const TensorView& view = arguments.Tensor(i);
      inputs.push_back(
          {static_cast<ge::DataType>(view.dtype), {view.shape().begin(), view.shape().end()}});
    } else if (std::holds_alternative<Scalar>(arguments.values[i])) {
      attributes.push_back({op.aicore->scalar_attribute, arguments.Float(i)});
    }
  }
  return std::make_shared<const Tiling>(
      Tile(DefinitionOf(op.aicore->type, Registered::kEarliest), inputs, attributes));
}

uint64_t AicoreWorkspaceBytes(const Arguments& arguments, const Tiling& tiling) {
  return StagingBytes(arguments) + tiling.workspace_bytes;
}

void RunOnAicore(const Operator& op, const Arguments& arguments, const Tiling& tiling,
                 uint8_t* workspace) {
  aicore::Kernel kernel{.name = op.aicore->type,
                        .launched = {std::string(op.name), 0},
                        .soc = CurrentSettings().soc,
                        .blocks = tiling.blocks,
                        .body = {},
                        .tiling_key = tiling.key};
  std::vector<uint8_t*> addresses;
  // Each is a region of its own, so the kernel is held to its exact size, wherever it lies.
  const auto pass = [&](std::span<const uint8_t> bytes) {
    addresses.push_back(const_cast<uint8_t*>(bytes.data()));
    kernel.regions.push_back({AddressOf(bytes.data()), bytes.size(), bytes.size()});
  };
  Staging staging(arguments, workspace);
  std::vector<std::vector<uint8_t>> copies;
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    if (op.parameters[i].IsWritten()) {
      pass(staging.Overwrite(i));
    } else if (op.parameters[i].IsRead()) {
      const std::span<const uint8_t> input = staging.Read(i);
      pass(PartlyOverlapsAnOutput(op, arguments, arguments.Tensor(i))
               ? copies.emplace_back(input.begin(), input.end())
               : input);
    }
  }
  if (tiling.workspace_bytes > 0) kernel.system_workspace = workspace + StagingBytes(arguments);
  pass({kernel.system_workspace, tiling.workspace_bytes});
  pass(tiling.data);
  kernel.body = [&] { op.aicore->enter(tiling.key, addresses); };
  RunAndReport(kernel);
  staging.WriteBack();
}

}  // namespace foothill
