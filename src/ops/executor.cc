#include "ops/executor.h"

#include "aicore/launch/registry.h"
#include "base/overlap.h"
#include "base/settings.h"
#include "ops/cuda_engine.h"
#include "ops/custom.h"
#include "ops/validation.h"
#include "runtime/guard.h"
#include "runtime/handle_table.h"
#include "runtime/stream_api.h"

namespace foothill {
namespace {

constexpr Api kAclnn = Api::kAclnn;

// Never changed once shared: giving an operand a new address makes a copy, so a queued launch
// keeps the addresses that it was given.
struct Executor {
  const Operator* op = nullptr;
  Arguments arguments;
  std::shared_ptr<const AicorePlan> plan{};    // if it runs on the virtual core
  std::shared_ptr<const CustomCall> custom{};  // which owns `op`, if that is a user's
  uint64_t workspace_bytes = 0;
  bool repeatable = false;
  bool readdressed = false;
};

auto& executors = HandleTable<aclOpExecutor, const Executor>::Make(
    "executor", ACLNN_ERR_PARAM_NULLPTR, ACLNN_ERR_PARAM_INVALID);

TensorView WorkspaceView(const Executor& executor, void* workspace) {
  return {static_cast<uint8_t*>(workspace),
          0,
          ACL_UINT8,
          1,
          1,
          {static_cast<int64_t>(executor.workspace_bytes)},
          {1}};
}

std::vector<Touch> TouchesOf(const Executor& executor, void* workspace) {
  std::vector<Touch> touches;
  if (!host_events.IsHeard<TaskQueued>()) return touches;
  touches.push_back({WorkspaceView(executor, workspace), true});
  for (size_t i = 0; i < executor.op->parameters.size(); ++i) {
    const Parameter& parameter = executor.op->parameters[i];
    if (parameter.IsTensor())
      touches.push_back({executor.arguments.Tensor(i), parameter.IsWritten()});
  }
  return touches;
}

MemoryPin PinWorkspace(const Executor& executor, void* workspace, uint64_t bytes) {
  if (bytes < executor.workspace_bytes) {
    FailInvalid("workspaceSize is {}; the first phase asked for {}", bytes,
                executor.workspace_bytes);
  }
  if (executor.workspace_bytes == 0) return nullptr;
  const TensorView view = WorkspaceView(executor, NotNull<kAclnn>(workspace, "workspace"));
  for (size_t i = 0; i < executor.op->parameters.size(); ++i) {
    const Parameter& parameter = executor.op->parameters[i];
    if (parameter.IsTensor() && Overlap(view, executor.arguments.Tensor(i))) {
      FailInvalid("workspace overlaps {}; they must be apart", parameter.name);
    }
  }
  return PinTensor(view, "workspace");
}

Task TaskOnGpu(std::shared_ptr<const Executor> executor, std::vector<MemoryPin> pins,
               void* workspace) {
  Task task{executor->op->name, {}};
  task.on_gpu = [executor = std::move(executor), pins = std::move(pins),
                 workspace](gpu::Queue& queue) {
    RunOnGpu(*executor->op, executor->arguments, static_cast<uint8_t*>(workspace), queue);
  };
  return task;
}

Task TaskFor(std::shared_ptr<const Executor> executor, void* workspace, uint64_t workspace_bytes) {
  const Operator& op = *executor->op;
  if (executor->readdressed) op.validate(op, executor->arguments);
  std::vector<MemoryPin> pins;
  pins.reserve(op.parameters.size() + 1);
  pins.push_back(PinWorkspace(*executor, workspace, workspace_bytes));
  int64_t bytes = 0;
  bool borrows = executor->workspace_bytes != 0 && pins.back() == nullptr;
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    if (!op.parameters[i].IsTensor()) continue;
    const TensorView& view = executor->arguments.Tensor(i);
    if (view.storage == nullptr && view.Count() != 0) {
      Fail(ACLNN_ERR_PARAM_NULLPTR, "{} has a null data address; give it one with aclSetTensorAddr",
           op.parameters[i].name);
    }
    pins.push_back(PinTensor(view, op.parameters[i].name));
    bytes += view.Bytes();
    borrows = borrows || (view.Count() != 0 && pins.back() == nullptr);
  }
  if (CurrentSettings().engine == Engine::kCuda)
    return TaskOnGpu(std::move(executor), std::move(pins), workspace);
  std::vector<Touch> touches = TouchesOf(*executor, workspace);
  const std::string_view kernel = executor->custom != nullptr ? op.name : "";
  auto work = [executor = std::move(executor), pins = std::move(pins),
               room = static_cast<uint8_t*>(workspace)] {
    if (executor->plan != nullptr)
      return RunOnAicore(*executor->op, executor->arguments, *executor->plan, room);
    executor->op->native(*executor->op, executor->arguments, room);
  };
  return {op.name, std::move(work), bytes, borrows, std::move(touches), false, {}, kernel};
}

using Selector = bool (Parameter::*)() const;

aclnnStatus Readdress(const char* function, aclOpExecutor* executor, Selector counts, size_t index,
                      void* address) {
  return Guard<kAclnn>(function, [&] {
    executors.Update(executor, "executor", [&](Executor& changed) {
      size_t seen = 0;
      for (size_t i = 0; i < changed.op->parameters.size(); ++i) {
        if (!(changed.op->parameters[i].*counts)() || seen++ != index) continue;
        std::vector<Arguments::Value>& values = changed.arguments.values;
        std::get<TensorView>(values[i]).storage = static_cast<uint8_t*>(address);
        if (changed.op->is_in_place && (i == 0 || i + 1 == values.size()))
          values.front() = values.back() = values[i];
        changed.readdressed = true;
        return;
      }
      FailInvalid("index is {}, but {} has only {} such tensors", index, changed.op->name, seen);
    });
  });
}

template <class Make>
aclnnStatus AddExecutor(std::string_view name, uint64_t* workspace_bytes, aclOpExecutor** executor,
                        const Make& make) {
  return Guard<kAclnn>(name, [&] {
    *NotNull<kAclnn>(executor, "executor") = nullptr;
    *NotNull<kAclnn>(workspace_bytes, "workspaceSize") = 0;
    std::shared_ptr<Executor> planned = make();
    if (planned->plan != nullptr)
      planned->workspace_bytes = AicoreWorkspaceBytes(planned->arguments, *planned->plan);
    if (CurrentSettings().engine == Engine::kCuda) {
      planned->workspace_bytes =
          std::max(planned->workspace_bytes, CudaWorkspaceBytes(*planned->op, planned->arguments));
    }
    *workspace_bytes = planned->workspace_bytes;
    *executor = executors.Add(std::move(planned));
  });
}

// The owner is the Operator of the table, or the user's BuiltOperator.
aclnnStatus Submit(std::string_view name, const void* owner, void* workspace,
                   uint64_t workspace_bytes, aclOpExecutor* executor, aclrtStream stream) {
  return Guard<kAclnn>(name, [&] {
    auto planned = executors.Get(executor, "executor");
    const Operator& op = *planned->op;
    if (planned->custom != nullptr ? owner != op.aicore : owner != &op)
      FailInvalid("executor belongs to {}", op.name);
    const bool repeatable = planned->repeatable;
    const std::shared_ptr<Stream> target = StreamOf(stream);
    Task task = TaskFor(std::move(planned), workspace, workspace_bytes);
    if (!repeatable) executors.Remove(executor, "executor");
    target->Submit(std::move(task));
  });
}

}  // namespace

aclnnStatus FirstPhase(const Operator& op, std::span<const Operand> operands,
                       uint64_t* workspace_bytes, aclOpExecutor** executor) noexcept {
  return AddExecutor(op.name, workspace_bytes, executor, [&] {
    auto planned = std::make_shared<Executor>(Executor{&op, ReadOperands(op, operands)});
    RequireOnSoc(op);
    planned->workspace_bytes = op.validate(op, planned->arguments);
    planned->plan = PlanForAicore(op, planned->arguments, CurrentSettings().engine);
    return planned;
  });
}

aclnnStatus SecondPhase(const Operator& op, void* workspace, uint64_t workspace_bytes,
                        aclOpExecutor* executor, aclrtStream stream) noexcept {
  return Submit(op.name, &op, workspace, workspace_bytes, executor, stream);
}

aclnnStatus isa::PlanBuilt(const BuiltOperator& op, const void* const* operands,
                           uint64_t* workspace_bytes, aclOpExecutor** executor) noexcept {
  return AddExecutor(op.name, workspace_bytes, executor, [&] {
    const Definition definition = DefinitionOf(op);
    const CustomOperands read = ReadCustomOperands(definition, operands);
    const auto call =
        std::make_shared<const CustomCall>(op, definition, read, SocOfCall(op, definition));
    return std::make_shared<Executor>(
        Executor{&call->op(), call->arguments(), call->Plan(definition), call});
  });
}

aclnnStatus isa::LaunchBuilt(const BuiltOperator& op, void* workspace, uint64_t workspace_bytes,
                             aclOpExecutor* executor, aclrtStream stream) noexcept {
  return Submit(op.name, &op, workspace, workspace_bytes, executor, stream);
}

}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return Guard<kAclnn>(__func__, [&] {
    executors.Update(executor, "executor", [](Executor& changed) { changed.repeatable = true; });
  });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return Guard<kAclnn>(__func__, [&] { executors.Remove(executor, "executor"); });
}

// The index alone picks the operand: the executor has its own copy of the tensor's descriptor.
aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* /*tensor*/,
                             void* addr) {
  return Readdress(__func__, executor, &Parameter::IsTensor, index, addr);
}

aclnnStatus AclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* /*tensor*/,
                             void* addr) {
  return Readdress(__func__, executor, &Parameter::IsTensor, index, addr);
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* /*tensor*/,
                                  void* addr) {
  return Readdress(__func__, executor, &Parameter::IsRead, index, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* /*tensor*/,
                                   void* addr) {
  return Readdress(__func__, executor, &Parameter::IsWritten, index, addr);
}

// irIndex counts the definition's inputs, and then its outputs.
aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                    aclTensorList* /*tensors*/, void* addr) {
  size_t index = 0;
  const aclnnStatus status = Guard<kAclnn>(__func__, [&] {
    const auto planned = executors.Get(executor, "executor");
    if (planned->custom == nullptr) FailInvalid("{} takes no tensor list", planned->op->name);
    const std::vector<Slot>& slots = planned->custom->slots();
    if (irIndex >= slots.size() || !slots[irIndex].is_list ||
        relativeIndex >= slots[irIndex].tensors.size())
      FailInvalid("{} has no tensor {} in a list at {}", planned->op->name, relativeIndex, irIndex);
    index = slots[irIndex].tensors[relativeIndex];
  });
  return status != ACL_SUCCESS ? status
                               : Readdress(__func__, executor, &Parameter::IsTensor, index, addr);
}
