// Runs every operator, checks its result, and prints sizes and speeds.
#include <fmt/format.h>

#include <list>
#include <optional>

#include "base/settings.h"
#include "base/text.h"
#include "demo/reports.h"
#include "foothill/info.h"

namespace foothill::demo {
namespace {

bool RunOnGeneratedData(const example::Device& device) {
  fmt::print(
      "The data is generated: N(0, 2) for the activations, and N(0, 0.02) as weights.\n"
      "For real weights: ./dev demo MODEL.safetensors\n");
  std::list<std::vector<uint8_t>> storage;
  const auto generate = [&](int64_t count, float deviation) {
    std::vector<Weights> all;
    all.reserve(kFloatDtypes.size());
    for (const aclDataType dtype : kFloatDtypes) {
      all.push_back({dtype, {storage.emplace_back(NormalElements(dtype, count, deviation))}});
    }
    return all;
  };
  const bool right = ReportActivations(device, generate(1 << 21, 2));
  // On the virtual core, the full size would take minutes.
  const int64_t weights = CurrentSettings().engine == EngineKind::kAicore ? 1 << 18 : 1 << 24;
  return ReportCompression(device, generate(weights, 0.02F)) && right;
}

bool RunOnModel(const example::Device& device, const std::string& path) {
  std::optional<MappedFile> file;
  std::vector<Weights> weights;
  try {
    weights = WeightsIn(file.emplace(path).bytes());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(Quoted(path) + ": " + error.what());
  }
  fmt::print("The data is the fp32, fp16 and bf16 tensors of {}.\n", Quoted(path));
  const bool right = ReportActivations(device, weights);
  return ReportCompression(device, weights) && right;
}

int Main(std::span<char*> arguments) {
  if (arguments.size() > 1 || (!arguments.empty() && arguments[0][0] == '-')) {
    fmt::print(stderr, "usage: ./dev demo [MODEL.safetensors]\n");
    return 2;
  }
  const Info info = GetInfo();
  const example::Device device;
  fmt::print("Foothill {} on {}, {} thread{}\n", info.version, info.simd_target, info.threads,
             info.threads == 1 ? "" : "s");
  const bool right =
      arguments.empty() ? RunOnGeneratedData(device) : RunOnModel(device, arguments[0]);
  fmt::print("\n{}\n", right ? "Every result is right." : "SOME RESULTS ARE WRONG.");
  return right ? 0 : 1;
}

}  // namespace
}  // namespace foothill::demo

int main(int argc, char** argv) {
  try {
    return foothill::demo::Main({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "demo: %s\n", error.what());
    return 1;
  }
}
