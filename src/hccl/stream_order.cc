#include "hccl/stream_order.h"

#include <memory>

#include "acl/acl_mdl.h"
#include "hccl/guard.h"

namespace foothill::hccl {
namespace {

class Event {
 public:
  Event() { CheckAcl(aclrtCreateEvent(&event_)); }
  ~Event() { aclrtDestroyEvent(event_); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  void Order(aclrtStream earlier, aclrtStream later) const {
    CheckAcl(aclrtRecordEvent(event_, earlier));
    CheckAcl(aclrtStreamWaitEvent(later, event_));
  }

  aclrtEvent handle() const { return event_; }

 private:
  aclrtEvent event_ = nullptr;
};

struct Job {
  std::function<void()> work;
  Event has_ended;
  Event has_succeeded;
};

// `action` must not throw.
aclError LaunchOnce(aclrtStream stream, std::function<void()> action) {
  using Action = std::function<void()>;
  auto* queued = new Action(std::move(action));
  const aclrtHostFunc run = [](void* erased) noexcept {
    (*std::unique_ptr<Action>(static_cast<Action*>(erased)))();
  };
  const aclError status = aclrtLaunchHostFunc(stream, run, queued);
  if (status != ACL_SUCCESS) delete queued;
  return status;
}

void RefuseCapture(aclrtStream stream) {
  aclmdlRICaptureStatus status = ACL_MODEL_RI_CAPTURE_STATUS_NONE;
  CheckAcl(aclmdlRICaptureGetInfo(stream, &status, nullptr));
  if (status != ACL_MODEL_RI_CAPTURE_STATUS_NONE)
    Fail(HCCL_E_NOT_SUPPORT, "the stream is being captured, and a graph cannot hold HCCL's work");
}

}  // namespace

StreamOrder::~StreamOrder() {
  for (const auto& [stream, helper] : helpers_) aclrtDestroyStreamForce(helper);
}

void StreamOrder::Launch(const char* function, aclrtStream stream, std::function<void()> work) {
  RefuseCapture(stream);
  const auto job = std::make_shared<Job>();
  job->work = std::move(work);
  // The lock keeps a failure from destroying the helper before all of this is queued.
  std::unique_lock lock(mutex_);
  aclrtStream helper = HelperOf(stream);
  const aclError status = LaunchOnce(stream, [this, function, job, helper] {
    if (Guard(function, job->work) != HCCL_SUCCESS) DestroyHelper(helper);
  });
  if (status == ACL_ERROR_RT_FEATURE_NOT_SUPPORT) {
    // The cuda engine has no host functions, so there the caller does the work.
    lock.unlock();
    CheckAcl(aclrtSynchronizeStream(stream));
    return job->work();
  }
  CheckAcl(status);
  job->has_ended.Order(stream, helper);
  job->has_succeeded.Order(helper, stream);
  // The helper has inherited any earlier failure of the stream. This wait takes it away again, so
  // that later jobs do not repeat it.
  CheckAcl(LaunchOnce(stream, [job] { aclrtSynchronizeEvent(job->has_succeeded.handle()); }));
}

aclrtStream StreamOrder::HelperOf(aclrtStream stream) {
  aclrtContext context = nullptr;
  CheckAcl(aclrtGetCurrentContext(&context));
  aclrtStream& helper = helpers_[{context, stream}];
  if (helper == nullptr) CheckAcl(aclrtCreateStream(&helper));
  return helper;
}

void StreamOrder::DestroyHelper(aclrtStream helper) {
  std::unique_lock lock(mutex_);
  const bool is_alive =
      std::erase_if(helpers_, [&](const auto& entry) { return entry.second == helper; }) != 0;
  lock.unlock();
  if (is_alive) aclrtDestroyStreamForce(helper);
}

}  // namespace foothill::hccl
