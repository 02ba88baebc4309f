#include "plan/executor.h"

#include "base/float_environment.h"
#include "base/overlap.h"
#include "plan/engine.h"
#include "plan/excuses.h"
#include "plan/validation.h"
#include "runtime/guard.h"
#include "runtime/handle_table.h"
#include "runtime/stream_api.h"

namespace foothill {
namespace {

constexpr Api kAclnn = Api::kAclnn;

auto& executors = HandleTable<aclOpExecutor, const Executor>::Make(
    "executor", ACLNN_ERR_PARAM_NULLPTR, ACLNN_ERR_PARAM_INVALID);

TensorView WorkspaceView(const Plan& plan, void* workspace) {
  return {.storage = static_cast<uint8_t*>(workspace),
          .dtype = ACL_UINT8,
          .element_bytes = 1,
          .rank = 1,
          .dims = {static_cast<int64_t>(plan.workspace_bytes())},
          .strides = {1}};
}

std::vector<Touch> TouchesOf(const Executor& executor, void* workspace) {
  std::vector<Touch> touches = {{WorkspaceView(executor.plan, workspace), true}};
  for (const Argument& tensor : executor.arguments.tensors)
    touches.push_back({tensor.dtype == ACL_INT4 ? tensor.SpannedBytes() : TensorView(tensor),
                       tensor.parameter->IsWritten()});
  // A hand-written function may write a tensor that it lists as an input.
  for (const Plan::Step& step : executor.plan.steps()) {
    for (const Plan::Use& use : executor.plan.UsesOf(step)) {
      if (use.access != Access::kRead && use.buffer.kind == Buffer::Kind::kArgument)
        touches[1 + use.buffer.index].writes = true;
    }
  }
  return touches;
}

MemoryPin PinWorkspace(const Executor& executor, void* workspace) {
  const TensorView view = WorkspaceView(executor.plan, NotNull<kAclnn>(workspace, "workspace"));
  for (const Argument& tensor : executor.arguments.tensors) {
    if (Overlap(view, tensor))
      FailInvalid("workspace overlaps {}; they must be apart", tensor.Name());
  }
  return PinMemory(workspace, view.Reach(), "workspace", ACLNN_ERR_PARAM_INVALID);
}

Task TaskFor(std::shared_ptr<const Executor> executor, void* workspace, uint64_t workspace_bytes) {
  const Plan& plan = executor->plan;
  if (executor->failure != nullptr)
    Fail(executor->failure->status(), "its first phase failed: {}", executor->failure->what());
  if (executor->is_readdressed) {
    Arguments again = executor->arguments;
    Validate(again);
  }
  if (workspace_bytes < plan.workspace_bytes()) {
    FailInvalid("workspaceSize is {}; the first phase asked for {}", workspace_bytes,
                plan.workspace_bytes());
  }
  Task task{.name = executor->arguments.op->name, .work = {}};
  if (executor->own_op != nullptr) task.kernel = task.name;
  Launch launch{.executor = nullptr, .workspace = static_cast<uint8_t*>(workspace)};
  const auto hold = [&](MemoryPin pin) {
    task.borrows = task.borrows || pin == nullptr;
    launch.pins.emplace_back(std::move(pin));
  };
  if (plan.workspace_bytes() != 0) hold(PinWorkspace(*executor, workspace));
  for (const Argument& tensor : executor->arguments.tensors) {
    if (tensor.Count() == 0) continue;
    if (tensor.storage == nullptr) {
      Fail(ACLNN_ERR_PARAM_NULLPTR, "{} has a null data address; give it one with aclSetTensorAddr",
           tensor.Name());
    }
    hold(PinTensor(tensor, SlackFor(*executor->arguments.op)));
    task.bytes += tensor.Bytes();
  }
  if (host_events.IsHeard<TaskQueued>()) task.touches = TouchesOf(*executor, workspace);
  launch.executor = std::move(executor);
  plan.engine().SetWork(task, std::move(launch));
  return task;
}

// The output of an in-place form and its input are one tensor, so they move together.
void Move(Executor& executor, const Argument& moved, void* address) {
  const std::span<const Parameter> parameters = executor.arguments.op->parameters;
  const auto original = [&](const Argument& tensor) {
    const int same_as = tensor.parameter->same_as;
    return std::pair(same_as == kNoIndex ? tensor.parameter : &parameters[same_as], tensor.member);
  };
  for (Argument& tensor : executor.arguments.tensors) {
    if (original(tensor) != original(moved) && tensor.buffer != moved.buffer) continue;
    tensor.storage = static_cast<uint8_t*>(address);
    executor.plan.Readdress(tensor.buffer.index, tensor.storage);
  }
  executor.is_readdressed = true;
}

// The index counts only the tensors whose parameters pass `counts`.
aclnnStatus MoveByIndex(const char* function, aclOpExecutor* executor,
                        bool (Parameter::*counts)() const, size_t index, void* address) {
  return Guard<kAclnn>(function, [&] {
    executors.Update(executor, "executor", [&](Executor& changed) {
      size_t seen = 0;
      for (const Argument& tensor : changed.arguments.tensors) {
        if (!tensor.parameter->is_numbered || !(tensor.parameter->*counts)()) continue;
        if (seen++ == index) return Move(changed, tensor, address);
      }
      FailInvalid("index is {}, but {} has only {} such tensors", index, changed.arguments.op->name,
                  seen);
    });
  });
}

void MoveMember(Executor& executor, size_t list_index, size_t member, void* address) {
  const Operator& op = *executor.arguments.op;
  if (!op.parameters.empty() &&
      std::ranges::count(op.parameters, Type::kTensorList, &Parameter::type) == 0)
    FailInvalid("{} takes no tensor list", op.name);
  const auto is = [](int index, size_t wanted) {
    return index != kNoIndex && static_cast<size_t>(index) == wanted;
  };
  for (const Argument& tensor : executor.arguments.tensors) {
    if (is(tensor.member, member) && (is(tensor.parameter->input_index, list_index) ||
                                      is(tensor.parameter->output_index, list_index)))
      return Move(executor, tensor, address);
  }
  FailInvalid("{} has no tensor {} in a list at {}", op.name, member, list_index);
}

}  // namespace

void Prepare(Executor& executor) {
  const DefaultFloatEnvironment environment;
  Validate(executor.arguments);
  executor.plan.engine().Build(executor.arguments, executor.plan);
  executor.plan.Finish();
}

void ClearResults(uint64_t* workspace_bytes, aclOpExecutor** executor) {
  *NotNull<kAclnn>(executor, "executor") = nullptr;
  *NotNull<kAclnn>(workspace_bytes, "workspaceSize") = 0;
}

aclOpExecutor* HandleFor(std::shared_ptr<Executor> executor) {
  return executors.Add(std::move(executor));
}

std::shared_ptr<const Executor> FindExecutor(const aclOpExecutor* executor) {
  return executors.Find(executor);
}

void CompleteFirstPhase(std::shared_ptr<Executor> made, std::span<const Operand> operands,
                        uint64_t* workspace_bytes, aclOpExecutor** executor) {
  try {
    ReadOperands(operands, made->arguments);
    Prepare(*made);
  } catch (const Error& refusal) {
    if (!TryToExcuse(made->arguments, refusal)) throw;
  }
  *workspace_bytes = made->plan.workspace_bytes();
  *executor = HandleFor(std::move(made));
}

aclnnStatus FirstPhase(const Operator& op, std::span<const Operand> operands,
                       uint64_t* workspace_bytes, aclOpExecutor** executor) noexcept {
  return Guard<kAclnn>(op.name, [&] {
    ClearResults(workspace_bytes, executor);
    auto made = std::make_shared<Executor>(op, CurrentEngine());
    made->owner = &op;
    CompleteFirstPhase(std::move(made), operands, workspace_bytes, executor);
  });
}

aclnnStatus SecondPhase(std::string_view function, const void* owner, void* workspace,
                        uint64_t workspace_bytes, aclOpExecutor* executor,
                        aclrtStream stream) noexcept {
  return Guard<kAclnn>(function, [&] {
    auto planned = executors.Get(executor, "executor");
    if (owner != planned->owner && owner != nullptr && planned->owner != nullptr)
      FailInvalid("executor belongs to {}", planned->arguments.op->name);
    const bool is_repeatable = planned->is_repeatable;
    const std::shared_ptr<Stream> target = StreamOf(stream);
    Task task = TaskFor(std::move(planned), workspace, workspace_bytes);
    if (!is_repeatable) executors.Remove(executor, "executor");
    target->Submit(std::move(task));
  });
}

}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return Guard<kAclnn>(__func__, [&] {
    executors.Update(executor, "executor", [](Executor& changed) { changed.is_repeatable = true; });
  });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return Guard<kAclnn>(__func__, [&] { executors.Remove(executor, "executor"); });
}

// The index alone picks the tensor, as the executor has its own copy of each descriptor.
aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* /*tensor*/,
                             void* addr) {
  return MoveByIndex(__func__, executor, &Parameter::HasTensors, index, addr);
}

aclnnStatus AclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* /*tensor*/,
                             void* addr) {
  return MoveByIndex(__func__, executor, &Parameter::HasTensors, index, addr);
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* /*tensor*/,
                                  void* addr) {
  return MoveByIndex(__func__, executor, &Parameter::IsRead, index, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* /*tensor*/,
                                   void* addr) {
  return MoveByIndex(__func__, executor, &Parameter::IsWritten, index, addr);
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                    aclTensorList* /*tensors*/, void* addr) {
  return Guard<kAclnn>(__func__, [&] {
    executors.Update(executor, "executor",
                     [&](Executor& changed) { MoveMember(changed, irIndex, relativeIndex, addr); });
  });
}
