#include "plan/l0op/draft.h"

#include "base/overlap.h"
#include "plan/engine.h"
#include "plan/l0op/members.h"
#include "plan/validation.h"
#include "runtime/descriptors.h"
#include "runtime/guard.h"
#include "runtime/handle_table.h"

namespace foothill::l0op {
namespace {

auto& drafts = HandleTable<aclOpExecutor, Draft>::Make(
    "executor from CREATE_EXECUTOR", ACLNN_ERR_PARAM_NULLPTR, ACLNN_ERR_PARAM_INVALID);

}  // namespace

Draft::Draft(const char* function) : op_(std::make_shared<HandWritten>()) {
  const op_api::Phase* phase = CurrentPhase();
  op_->name = phase != nullptr ? phase->name : function;
  op_->infer = AcceptOutputs;
  executor_ = std::make_shared<Executor>(*op_, CurrentEngine());
  executor_->own_op = op_;
  // As on Ascend, the steps run in order on the caller's memory, whatever overlaps.
  executor_->plan = Plan(CurrentEngine(), Plan::Aliasing::kSeesNewValues);
  if (phase == nullptr) return;
  // A tensor that is unsound is refused only after the function's own checks have had their turn.
  try {
    AddListed(phase->inputs, Access::kRead);
    AddListed(phase->outputs, Access::kWrite);
  } catch (const Error& error) {
    Spoil(error);
  }
}

Draft::~Draft() {
  for (const std::function<void()>& end : at_end_) end();
}

Parameter& Draft::AddParameter(std::string_view name, Access access) {
  return op_->all_parameters.emplace_back(
      Parameter{.name = op_->names.emplace_back(name), .access = access});
}

// A handle that is listed twice gives two arguments in one buffer, which then move together.
void Draft::AddArgument(const aclTensor* handle, const Parameter& parameter, int member) {
  SmallVector<Argument, 3>& arguments = executor_->arguments.tensors;
  const auto known = tensors_.find(handle);
  const Buffer buffer = known != tensors_.end() ? known->second.buffer
                                                : Buffer{Buffer::Kind::kArgument,
                                                         static_cast<uint32_t>(arguments.size())};
  Argument argument(DescribedView(Descriptors().Get(handle, parameter.name), parameter.name),
                    buffer, parameter);
  argument.member = member;
  Accept(argument);
  tensors_.emplace(handle, arguments.emplace_back(argument));
}

void Draft::AddListed(const op_api::Values& listed, Access access) {
  using Kind = op_api::Value::Kind;
  for (const auto& [name, value] : Named(listed)) {
    const bool has_tensors = value->kind == Kind::kTensor || value->kind == Kind::kTensorList;
    if (!has_tensors && !value->is_absent_tensor) continue;
    // One that is absent keeps its place, as aclSetDynamicTensorAddr counts it too.
    Parameter& parameter = AddParameter(name, access);
    if (!has_tensors) continue;
    (access == Access::kRead ? parameter.input_index : parameter.output_index) =
        static_cast<int>(op_->all_parameters.size() - 1);
    if (value->kind == Kind::kTensor) {
      AddArgument(static_cast<const aclTensor*>(value->handle), parameter, kNoIndex);
      continue;
    }
    parameter.type = Type::kTensorList;
    const std::vector<const aclTensor*> members =
        Descriptors().Get(static_cast<const aclTensorList*>(value->handle), name);
    for (size_t i = 0; i < members.size(); ++i) {
      if (members[i] != nullptr) AddArgument(members[i], parameter, static_cast<int>(i));
    }
  }
}

Tensor Draft::ToRead(const aclTensor* handle, std::string_view name) {
  if (!tensors_.contains(handle)) {
    Parameter& parameter = AddParameter(name, Access::kRead);
    parameter.is_numbered = false;
    AddArgument(handle, parameter, kNoIndex);
  }
  return tensors_.at(handle);
}

Tensor Draft::ToWrite(const aclTensor* handle, std::string_view name) {
  const Tensor tensor = ToRead(handle, name);
  if (tensor.buffer.kind == Buffer::Kind::kConstant)
    FailInvalid("{} is a constant from ConvertToTensor, which cannot be written", name);
  if (OverlapsItself(tensor))
    FailInvalid("{} is written, but its elements overlap each other", name);
  return tensor;
}

aclTensor* Draft::HandleOf(const Tensor& tensor, aclFormat format) {
  aclTensor* handle =
      Own(aclCreateTensor(tensor.dims.data(), tensor.rank, tensor.dtype, tensor.strides.data(),
                          tensor.offset, format, nullptr, 0, nullptr),
          aclDestroyTensor);
  tensors_.emplace(handle, tensor);
  return handle;
}

void Draft::Rebind(const aclTensor* handle, const Tensor& tensor) {
  Describe(handle, tensor);
  tensors_.at(handle) = tensor;
}

void Draft::Spoil(const Error& failure) {
  if (executor_->failure == nullptr) executor_->failure = std::make_shared<Error>(failure);
}

std::shared_ptr<Executor> Draft::Finish() {
  if (const std::optional<Error> failure = TakeFailure()) Spoil(*failure);
  plan().Finish();
  return executor_;
}

std::shared_ptr<Draft> DraftOf(const aclOpExecutor* executor) {
  return drafts.Get(executor, "executor");
}

aclnnStatus Extend(std::string_view function, const aclOpExecutor* executor,
                   const std::function<void(Draft&)>& body) noexcept {
  std::shared_ptr<Draft> draft;
  try {
    const DefaultFloatEnvironment environment;
    draft = DraftOf(executor);
    body(*draft);
    return ACLNN_SUCCESS;
  } catch (...) {
    const aclnnStatus status = KeepFailure(function);
    Attempt(function, [&] {
      if (draft != nullptr) draft->Spoil(Error(status, RecentErrorMessage()));
      return true;
    });
    return status;
  }
}

}  // namespace foothill::l0op

namespace foothill::isa {

aclOpExecutor* op_api::NewExecutor(const char* function) noexcept {
  return l0op::Attempt(
      function, [&] { return l0op::drafts.Add(std::make_shared<l0op::Draft>(function), false); });
}

aclOpExecutor* op_api::Release(aclOpExecutor* executor) noexcept {
  return l0op::Attempt(
      "ReleaseTo", [&] { return HandleFor(l0op::drafts.Remove(executor, "executor")->Finish()); });
}

void op_api::Discard(aclOpExecutor* executor) noexcept {
  if (executor != nullptr)
    l0op::Attempt("UniqueExecutor", [&] { return l0op::drafts.RemoveIfAlive(executor); });
}

uint64_t op_api::WorkspaceBytes(const aclOpExecutor* executor) noexcept {
  return l0op::Attempt("GetWorkspaceSize", [&] {
    if (const auto released = FindExecutor(executor)) return released->plan.workspace_bytes();
    const std::shared_ptr<l0op::Draft> draft = l0op::DraftOf(executor);
    draft->plan().Finish();
    return draft->plan().workspace_bytes();
  });
}

aclnnStatus op_api::Run(const char* function, void* workspace, uint64_t workspace_bytes,
                        aclOpExecutor* executor, aclrtStream stream) noexcept {
  return SecondPhase(function, nullptr, workspace, workspace_bytes, executor, stream);
}

}  // namespace foothill::isa
