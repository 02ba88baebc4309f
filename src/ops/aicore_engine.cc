#include "ops/aicore_engine.h"

#include <deque>

#include "base/bytes.h"
#include "base/error.h"
#include "base/overlap.h"
#include "base/report.h"
#include "ops/staging.h"

namespace foothill {
namespace {

constexpr size_t kUbBlockBytes = 32;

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

isa::Enter InstanceFor(const AicorePlan& plan, size_t combination) {
  isa::Enter general = nullptr;
  bool has_keys = false;
  for (const isa::KernelInstance& each :
       std::span(plan.built->instances, plan.built->instance_count)) {
    if (each.combination != combination) continue;
    if (each.has_key && each.key == plan.tiling.key) return each.enter;
    if (!each.has_key) general = each.enter;
    has_keys = has_keys || each.has_key;
  }
  if (general == nullptr)
    FailInvalid("the tiling key is {}, for which the kernel has no TILING_KEY_IS", plan.tiling.key);
  if (has_keys) {
    Publish({.kind = Kind::kBadArgument,
             .severity = Severity::kWarning,
             .where = {plan.built->name, 0},
             .message =
                 fmt::format("the tiling key is {}, which no TILING_KEY_IS names", plan.tiling.key),
             .remedy = "Ascend compiles a kernel only for the keys that it names",
             .kernel = plan.kernel_name});
  }
  return general;
}

// What a launch passes, and the memory that this stands on.
class KernelArguments {
 public:
  KernelArguments(const Operator& op, const Arguments& arguments, const AicorePlan& plan,
                  uint8_t* workspace)
      : op_(op),
        arguments_(arguments),
        plan_(plan),
        staging_(arguments, workspace),
        placed_(arguments.values.size()) {
    for (const Slot& slot : plan.slots) addresses.push_back(Place(slot));
    const uint64_t bytes = plan.tiling.workspace_bytes;
    addresses.push_back(bytes == 0 ? nullptr : Admit({workspace + StagingBytes(arguments), bytes}));
    addresses.push_back(PaddedCopy(plan.tiling.data));
  }

  void WriteBack() const { staging_.WriteBack(); }

  std::vector<uint8_t*> addresses;
  std::vector<Region> regions;

 private:
  uint8_t* Place(const Slot& slot) {
    if (slot.is_list) return Describe(slot.tensors);
    if (slot.values_dtype != ge::DT_UNDEFINED) return PaddedCopy(slot.values);
    if (slot.tensors.empty()) return nullptr;
    uint8_t* address = Place(slot.tensors[0]);
    if (slot.is_zeroed) std::fill_n(address, arguments_.Tensor(slot.tensors[0]).Bytes(), 0);
    return address;
  }

  // Once, though a tensor may be both an input and an output.
  uint8_t* Place(size_t index) {
    if (placed_[index] != nullptr) return placed_[index];
    const TensorView& view = arguments_.Tensor(index);
    // A kernel need not write all of an output.
    const bool is_written = op_.parameters[index].IsWritten();
    std::span<const uint8_t> bytes = is_written ? staging_.Modify(index) : staging_.Read(index);
    if (plan_.has_exact_bounds && !is_written && PartlyOverlapsAnOutput(op_, arguments_, view))
      bytes = copies_.emplace_back(bytes.begin(), bytes.end());
    return placed_[index] = Admit(bytes);
  }

  // In the layout that ListTensorDesc reads, where all have one rank.
  uint8_t* Describe(const std::vector<size_t>& tensors) {
    size_t rank = 0;
    for (const size_t index : tensors) rank = std::max(rank, arguments_.Tensor(index).rank);
    std::vector<uint64_t> words(1);
    for (uint64_t number = 0; number < tensors.size(); ++number) {
      const std::span<const int64_t> shape = arguments_.Tensor(tensors[number]).shape();
      words.push_back(number << 32 | rank);
      words.insert(words.end(), std::max<size_t>(rank, 1) - shape.size(), 1);
      words.insert(words.end(), shape.begin(), shape.end());
    }
    words[0] = words.size() * sizeof(uint64_t);
    for (const size_t index : tensors) words.push_back(AddressOf(Place(index)));
    return PaddedCopy(
        {reinterpret_cast<const uint8_t*>(words.data()), words.size() * sizeof(uint64_t)});
  }

  // Kernels copy such things by whole blocks.
  uint8_t* PaddedCopy(std::span<const uint8_t> bytes) {
    std::vector<uint8_t>& copy = copies_.emplace_back(bytes.begin(), bytes.end());
    copy.resize(RoundUp(std::max<size_t>(bytes.size(), 1), kUbBlockBytes));
    return Admit(copy);
  }

  uint8_t* Admit(std::span<const uint8_t> bytes) {
    const uintptr_t address = AddressOf(bytes.data());
    const std::optional<Region> allocation =
        plan_.has_exact_bounds ? std::nullopt : RegionAt(address);
    regions.push_back(allocation.value_or(Region{address, bytes.size(), bytes.size()}));
    return const_cast<uint8_t*>(bytes.data());
  }

  const Operator& op_;
  const Arguments& arguments_;
  const AicorePlan& plan_;
  Staging staging_;
  std::vector<uint8_t*> placed_;
  std::deque<std::vector<uint8_t>> copies_;
};

}  // namespace

TilingRequest RequestFor(const Definition& definition, const AicorePlan& plan,
                         const Arguments& arguments, std::vector<AttributeValue> attributes) {
  TilingRequest request{{}, {}, std::move(attributes), plan.soc};
  for (const Slot& slot : plan.slots) {
    const bool is_input = request.inputs.size() < definition.inputs.size();
    std::vector<gert::Tensor>& tensors =
        (is_input ? request.inputs : request.outputs).emplace_back();
    for (const size_t index : slot.tensors) {
      const TensorView& view = arguments.Tensor(index);
      tensors.push_back(TensorFor(
          {static_cast<ge::DataType>(view.dtype), {view.shape().begin(), view.shape().end()}},
          "a tensor"));
    }
    if (slot.values_dtype == ge::DT_UNDEFINED) continue;
    const int64_t count = std::ssize(slot.values) / ge::GetSizeByDataType(slot.values_dtype);
    tensors.emplace_back(TensorFor({slot.values_dtype, {count}}, "an array")).values =
        slot.values.data();
  }
  return request;
}

void CompletePlan(AicorePlan& plan, const Definition& definition, const TilingRequest& request) {
  const size_t combination = CombinationOf(definition, request);
  plan.kernel_name = definition.type.c_str();
  plan.tiling = Tile(definition, request, combination);
  plan.enter = InstanceFor(plan, combination);
}

// The definition has the tensors and the attributes in the order of the operator's own parameters.
std::shared_ptr<const AicorePlan> PlanForAicore(const Operator& op, const Arguments& arguments,
                                                Engine engine) {
  if (engine != Engine::kAicore || op.aicore == nullptr || arguments.Tensor(0).Count() == 0)
    return nullptr;
  const Definition definition = op.aicore->define();
  AicorePlan plan{.built = op.aicore, .soc = CurrentSettings().soc, .has_exact_bounds = true};
  for (const auto is_on_side : {&Parameter::IsRead, &Parameter::IsWritten}) {
    for (size_t i = 0; i < op.parameters.size(); ++i) {
      if ((op.parameters[i].*is_on_side)()) plan.slots.push_back({{i}});
    }
  }
  std::vector<AttributeValue> attributes;
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    if (op.parameters[i].role == Role::kFlag) {
      attributes.emplace_back(arguments.Flag(i));
    } else if (std::holds_alternative<Scalar>(arguments.values[i])) {
      attributes.emplace_back(arguments.Float(i));
    }
  }
  for (size_t i = attributes.size(); i < definition.attributes.size(); ++i)
    attributes.push_back(definition.attributes[i].default_value);
  CompletePlan(plan, definition, RequestFor(definition, plan, arguments, std::move(attributes)));
  return std::make_shared<const AicorePlan>(std::move(plan));
}

uint64_t AicoreWorkspaceBytes(const Arguments& arguments, const AicorePlan& plan) {
  return StagingBytes(arguments) + plan.tiling.workspace_bytes;
}

void RunOnAicore(const Operator& op, const Arguments& arguments, const AicorePlan& plan,
                 uint8_t* workspace, const std::function<void(const aicore::Kernel&)>& run) {
  const KernelArguments passed(op, arguments, plan, workspace);
  run({.name = plan.kernel_name,
       .launched = {std::string(op.name), 0},
       .soc = plan.soc,
       .blocks = plan.tiling.blocks,
       .body = [&] { plan.enter(plan.tiling.key, passed.addresses.data()); },
       .tiling_key = plan.tiling.key,
       .system_workspace = passed.addresses[plan.slots.size()],
       .regions = passed.regions});
  passed.WriteBack();
}

}  // namespace foothill
