#include "ops/direct_kernels.h"

#include "aicore/launch/routes.h"
#include "aicore/observers/inspection.h"
#include "base/error.h"
#include "base/float_environment.h"
#include "base/text.h"
#include "runtime/process.h"

namespace foothill::direct {
namespace {

const Soc* SocAskedFor(const std::string& name) { return name.empty() ? nullptr : &SocNamed(name); }

}  // namespace

const Soc& SocNamed(const std::string& soc) {
  if (soc.empty()) return *CurrentSettings().soc;
  if (const Soc* found = FindSocOfBuild(soc)) return *found;
  FailInvalid("soc is {}; it must be one of {}", Quoted(soc), SocNames(kEverySoc));
}

bool Covers(const isa::BuiltOperator& built, const std::string& soc) {
  return soc.empty() || IsConfiguredFor(built.define(), SocNamed(soc));
}

std::vector<TensorSpec> Infer(const isa::BuiltOperator& built, const CustomOperands& operands,
                              const std::string& soc) {
  const Definition definition = built.define();
  return CustomCall(built, definition, operands, SocOfCall(built, definition, SocAskedFor(soc)))
      .Infer(definition);
}

std::vector<Finding> Run(const isa::BuiltOperator& built, const CustomOperands& operands,
                         const std::string& soc) {
  const DefaultFloatEnvironment environment;
  const ForkDelay delay;
  const Definition definition = built.define();
  const CustomCall call(built, definition, operands,
                        SocOfCall(built, definition, SocAskedFor(soc)));
  const std::shared_ptr<const AicorePlan> plan = call.Plan(definition);
  if (plan == nullptr) return {};
  const uint64_t bytes = AicoreWorkspaceBytes(call.arguments(), *plan);
  const std::unique_ptr<void, void (*)(void*)> workspace(
      Allocate(Place::kCpuRoute, std::max<uint64_t>(bytes, 1)), isa::FreeForCpu);
  std::vector<Finding> findings;
  RunOnAicore(call.op(), call.arguments(), *plan, static_cast<uint8_t*>(workspace.get()),
              [&](const aicore::Kernel& kernel) { findings = checks::Inspect(kernel); });
  return findings;
}

std::vector<Finding> Launch(const isa::BinaryEntry& entry, std::span<const uint8_t> arguments,
                            int64_t blocks, uint64_t tiling_key, const std::string& soc) {
  const DefaultFloatEnvironment environment;
  const ForkDelay delay;
  aicore::Kernel kernel = KernelFor({isa::Target::Route::kStub, entry.kernel, entry.soc, blocks},
                                    {entry.run, arguments.data(), arguments.size()});
  if (const Soc* asked = SocAskedFor(soc)) kernel.soc = asked;
  kernel.tiling_key = tiling_key;
  return checks::Inspect(kernel);
}

}  // namespace foothill::direct
