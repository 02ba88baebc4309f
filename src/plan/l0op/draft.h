// An executor that a hand-written first phase is still adding steps to.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "plan/executor.h"
#include "plan/l0op/phase.h"

namespace foothill::l0op {

class Draft {
 public:
  explicit Draft(const char* function);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  std::string_view name() const { return op_->name; }
  Plan& plan() { return executor_->plan; }

  // Returns the plan's tensor for a handle. One that this executor did not make is an argument.
  Tensor ToRead(const aclTensor* handle, std::string_view name);
  Tensor ToWrite(const aclTensor* handle, std::string_view name);

  aclTensor* HandleOf(const Tensor& tensor, aclFormat format = ACL_FORMAT_ND);

  // Points a handle that this executor made at another tensor.
  void Rebind(const aclTensor* handle, const Tensor& tensor);

  // The handle is destroyed with this draft.
  template <class Handle>
  Handle* Own(Handle* handle, aclnnStatus (*destroy)(const Handle*)) {
    if (handle == nullptr) FailInvalid("{}", aclGetRecentErrMsg());
    at_end_.emplace_back([=] { destroy(handle); });
    return handle;
  }

  // Makes the executor refuse to run, if it does not already.
  void Spoil(const Error& failure);

  std::shared_ptr<Executor> Finish();

 private:
  struct HandWritten : Operator {
    std::deque<std::string> names;
    std::deque<Parameter> all_parameters;
  };

  Parameter& AddParameter(std::string_view name, Access access);
  void AddArgument(const aclTensor* handle, const Parameter& parameter, int member);
  void AddListed(const op_api::Values& listed, Access access);

  std::shared_ptr<HandWritten> op_;
  std::shared_ptr<Executor> executor_;
  std::unordered_map<const aclTensor*, Tensor> tensors_;
  std::vector<std::function<void()>> at_end_;
};

std::shared_ptr<Draft> DraftOf(const aclOpExecutor* executor);

// Runs the body on the executor's draft. Returns the status, and a failure spoils the executor.
aclnnStatus Extend(std::string_view function, const aclOpExecutor* executor,
                   const std::function<void(Draft&)>& body) noexcept;

// Does the same for a body that returns a handle, and returns null if that fails.
template <class Body>
auto Make(std::string_view function, const aclOpExecutor* executor, const Body& body) noexcept {
  std::invoke_result_t<Body, Draft&> made = nullptr;
  Extend(function, executor, [&](Draft& draft) { made = body(draft); });
  return made;
}

}  // namespace foothill::l0op
