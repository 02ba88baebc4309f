// Host functions that run in a stream's order.
#include <pthread.h>

#include <deque>
#include <map>

#include "acl/acl_rt.h"
#include "runtime/device_kind.h"
#include "runtime/guard.h"
#include "runtime/host_events.h"
#include "runtime/locks.h"
#include "runtime/scheduler.h"
#include "runtime/stop_request.h"
#include "runtime/stream_api.h"

namespace foothill {
namespace {

using Lock = std::unique_lock<std::mutex>;

struct Callback {
  aclrtCallback function;
  void* argument;

  void Run() const {
    const bool was_in_one = std::exchange(is_in_callback, true);
    try {
      function(argument);
    } catch (...) {
      is_in_callback = was_in_one;
      throw;
    }
    is_in_callback = was_in_one;
  }
};

struct Report {
  Callback callback;
  bool is_done = false;
};

// locks::streams guards this.
struct Subscriptions {
  std::map<std::weak_ptr<Stream>, uint64_t, std::owner_less<>> thread_of;
  std::map<uint64_t, std::deque<std::shared_ptr<Report>>> due;  // by thread; none is empty
};
Subscriptions& subscriptions = *new Subscriptions;

// Nobody may be there to run it, so a teardown or the exit can end the wait.
void Deliver(const Callback& callback, uint64_t thread, bool waits) {
  constexpr std::chrono::milliseconds kBetweenLooks(50);
  const auto report = std::make_shared<Report>(Report{callback});
  Lock lock(locks::streams);
  subscriptions.due[thread].push_back(report);
  scheduler.progress.notify_all();
  while (waits &&
         !scheduler.progress.wait_for(lock, kBetweenLooks, [&] { return report->is_done; })) {
    if (!*stop_request) continue;
    const auto due = subscriptions.due.find(thread);
    if (due != subscriptions.due.end() && std::erase(due->second, report) != 0 &&
        due->second.empty())
      subscriptions.due.erase(due);
    throw std::runtime_error("no call of aclrtProcessReport finished it in time");
  }
}

std::shared_ptr<Report> NextReport(int32_t timeout) {
  if (timeout < -1) Fail(ACL_ERROR_INVALID_PARAM, "timeout is {}; it must be -1 or more", timeout);
  const uint64_t thread = pthread_self();
  const auto has_one = [&] { return subscriptions.due.contains(thread); };
  Lock lock(locks::streams);
  if (timeout == -1) {
    scheduler.progress.wait(lock, has_one);
  } else if (!scheduler.progress.wait_for(lock, std::chrono::milliseconds(timeout), has_one)) {
    Fail(ACL_ERROR_RT_REPORT_TIMEOUT, "no callback came within {} ms", timeout);
  }
  auto& due = subscriptions.due[thread];
  std::shared_ptr<Report> report = std::move(due.front());
  due.pop_front();
  if (due.empty()) subscriptions.due.erase(thread);
  return report;
}

void Finish(Report* report) {
  const Lock lock(locks::streams);
  report->is_done = true;
  scheduler.progress.notify_all();
}

// It never runs within the launch, whose caller may hold a lock that it needs. The host may wait
// for it by means that Foothill cannot see, so it counts as awaited.
void Queue(Stream& stream, std::string_view name, std::function<void()> work) {
  RequireCpuDevices("stream callbacks");
  stream.StartOn(stream.Submit({.name = name,
                                .work = std::move(work),
                                .bytes = INT64_MAX,
                                .kernel = name,
                                .is_callback = true}));
}

uint64_t ThreadOf(const std::shared_ptr<Stream>& stream) {
  const auto found = subscriptions.thread_of.find(stream);
  if (found == subscriptions.thread_of.end())
    Fail(ACL_ERROR_RT_STREAM_NO_CB_REG, "the stream has no thread; call aclrtSubscribeReport");
  return found->second;
}

}  // namespace
}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return Guard(__func__, [&] {
    RequireCpuDevices("stream callbacks");
    const std::shared_ptr<Stream> target = StreamOf(stream);
    const Lock lock(locks::streams);
    std::erase_if(subscriptions.thread_of, [](const auto& each) { return each.first.expired(); });
    if (!subscriptions.thread_of.emplace(target, threadId).second)
      Fail(ACL_ERROR_RT_STREAM_SUBSCRIBE, "the stream has a thread already");
  });
}

aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return Guard(__func__, [&] {
    const std::shared_ptr<Stream> target = StreamOf(stream);
    const Lock lock(locks::streams);
    if (ThreadOf(target) != threadId)
      Fail(ACL_ERROR_RT_THREAD_SUBSCRIBE, "the stream has another thread");
    subscriptions.thread_of.erase(target);
  });
}

aclError aclrtLaunchCallback(aclrtCallback fn, void* userData, aclrtCallbackBlockType blockType,
                             aclrtStream stream) {
  return Guard(__func__, [&] {
    const Callback callback{NotNull(fn, "fn"), userData};
    if (blockType != ACL_CALLBACK_NO_BLOCK && blockType != ACL_CALLBACK_BLOCK)
      Fail(ACL_ERROR_INVALID_PARAM, "blockType is {}; it must be 0 or 1",
           static_cast<int>(blockType));
    const std::shared_ptr<Stream> target = StreamOf(stream);
    Lock lock(locks::streams);
    const uint64_t thread = ThreadOf(target);
    lock.unlock();
    Queue(*target, "aclrtLaunchCallback",
          [=] { Deliver(callback, thread, blockType != ACL_CALLBACK_NO_BLOCK); });
  });
}

aclError aclrtProcessReport(int32_t timeout) {
  return Guard(__func__, [&] {
    const std::shared_ptr<Report> report = NextReport(timeout);
    const std::unique_ptr<Report, void (*)(Report*)> finished(report.get(), Finish);
    report->callback.Run();
  });
}

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args) {
  return Guard(__func__, [&] {
    const Callback callback{NotNull(fn, "fn"), args};
    Queue(*StreamOf(stream), "aclrtLaunchHostFunc", [callback] { callback.Run(); });
  });
}
