#include "ops/direct_kernels.h"

#include "aicore/launch/registry.h"
#include "aicore/launch/routes.h"
#include "aicore/observers/inspection.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/journal.h"
#include "base/text.h"
#include "engines/native/engine.h"

namespace foothill::direct {
namespace {

const Soc* SocAskedFor(const std::string& name) { return name.empty() ? nullptr : &SocNamed(name); }

template <class Work>
auto ResultOf(std::string_view kernel, Work work, const Interruption& interruption) {
  const auto result = std::make_shared<decltype(work())>();
  RunInterruptibly(
      kernel, [result, work = std::move(work)] { *result = work(); }, interruption);
  return std::move(*result);
}

std::vector<Finding> InspectAndRecord(const aicore::Kernel& kernel) {
  std::vector<Finding> findings = checks::Inspect(kernel);
  for (const Finding& finding : findings) Record(finding);
  return findings;
}

// The caller frees the tensors after an interruption, when the work may still be running.
std::vector<MemoryPin> PinsOf(const GivenOperands& operands) {
  std::vector<MemoryPin> pins;
  for (const GivenOperand& operand : operands) {
    for (const TensorView& view : operand.tensors)
      pins.push_back(RegionAt(AddressOf(view.storage)).value_or(Region()).pin);
  }
  return pins;
}

void AddOperands(const GivenOperands& operands, Arguments& arguments) {
  for (const GivenOperand& operand : operands) {
    if (arguments.op->parameters[arguments.values.size()].type == Type::kTensorList) {
      arguments.AddList(operand.tensors);
    } else if (operand.tensors.empty()) {
      arguments.Add(operand.value);
    } else {
      arguments.Add(operand.tensors.front());
    }
  }
  for (Argument& tensor : arguments.tensors) Accept(tensor);
}

std::vector<TensorSpec> InferNow(const RegisteredOperator& op, const GivenOperands& operands) {
  Executor executor(op, EngineOf(EngineKind::kAicore));
  AddOperands(operands, executor.arguments);
  TilingRequest request = RequestFor(op.CallFor(executor.arguments, executor.plan));
  request.outputs.clear();
  return InferOutputs(op.definition(), request);
}

std::vector<Finding> PlanAndRun(const RegisteredOperator& op, const GivenOperands& operands) {
  Executor executor(op, EngineOf(EngineKind::kAicore));
  AddOperands(operands, executor.arguments);
  Prepare(executor);
  const std::unique_ptr<void, void (*)(void*)> workspace(
      Allocate(Place::kCpuRoute, std::max<uint64_t>(executor.plan.workspace_bytes(), 1)),
      isa::FreeForCpu);
  std::vector<Finding> findings;
  const KernelLauncher launcher = [&](const aicore::Kernel& kernel) {
    findings = InspectAndRecord(kernel);
  };
  RunOnHost(executor.plan, static_cast<uint8_t*>(workspace.get()), &launcher);
  return findings;
}

}  // namespace

Definition Define(const isa::BuiltOperator& built) { return DefinitionOf(built); }

const Soc& SocNamed(const std::string& soc) {
  if (soc.empty()) return *CurrentSettings().soc;
  if (const Soc* found = FindSocOfBuild(soc)) return *found;
  FailInvalid("soc is {}; it must be one of {}", Quoted(soc), SocNames(kEverySoc));
}

bool Covers(const isa::BuiltOperator& built, const std::string& soc) {
  return soc.empty() || IsConfiguredFor(DefinitionOf(built), SocNamed(soc));
}

std::vector<TensorSpec> Infer(const isa::BuiltOperator& built, const GivenOperands& operands,
                              const std::string& soc, const Interruption& interruption) {
  const auto infer = [&built, operands, asked = SocAskedFor(soc)] {
    return InferNow(RegisteredOperator(built, asked), operands);
  };
  return ResultOf(built.name, infer, interruption);
}

std::vector<Finding> Run(const isa::BuiltOperator& built, const GivenOperands& operands,
                         const std::string& soc, const Interruption& interruption) {
  const auto run = [&built, operands, pins = PinsOf(operands), asked = SocAskedFor(soc)] {
    return PlanAndRun(RegisteredOperator(built, asked), operands);
  };
  return ResultOf(built.name, run, interruption);
}

std::vector<Finding> Launch(const isa::BinaryEntry& entry, std::span<const uint8_t> arguments,
                            int64_t blocks, uint64_t tiling_key, const std::string& soc,
                            const Interruption& interruption) {
  aicore::Kernel kernel = KernelFor({isa::Target::Route::kStub, entry.kernel, entry.soc, blocks},
                                    {entry.run, arguments.data(), arguments.size()});
  if (const Soc* asked = SocAskedFor(soc)) kernel.soc = asked;
  kernel.tiling_key = tiling_key;
  return ResultOf(
      entry.kernel.name, [kernel = std::move(kernel)] { return InspectAndRecord(kernel); },
      interruption);
}

}  // namespace foothill::direct
