#include "acl/acl_rt.h"
#include "runtime/device.h"
#include "runtime/device_kind.h"
#include "runtime/guard.h"
#include "runtime/handle_table.h"
#include "runtime/stream_api.h"

namespace foothill {
namespace {

struct Event {
  std::shared_ptr<const Mark> mark;  // its latest record, if any

  bool IsPending() const { return mark != nullptr && !mark->stream->HasFinished(mark->count); }
};

auto& events = HandleTable<void, const Event>::Make("event", ACL_ERROR_INVALID_PARAM,
                                                    ACL_ERROR_RT_INVALID_HANDLE);

void CreateEvent(aclrtEvent* event) {
  NotNull(event, "event");
  CurrentDevice();
  *event = events.Add(std::make_shared<const Event>());
}

std::shared_ptr<const Mark> ReachedMark(aclrtEvent handle, std::string_view name) {
  const auto event = events.Get(handle, name);
  if (event->IsPending())
    Fail(ACL_ERROR_RT_EVENT_NOT_COMPLETE, "{} has not been reached yet", name);
  if (event->mark == nullptr || !event->mark->time)
    Fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "{} was never recorded", name);
  return event->mark;
}

}  // namespace
}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclError aclrtCreateEvent(aclrtEvent* event) {
  return Guard(__func__, [&] { CreateEvent(event); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flag*/) {
  return Guard(__func__, [&] { CreateEvent(event); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flag*/) {
  return Guard(__func__, [&] { CreateEvent(event); });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return Guard(__func__, [&] { events.Remove(event, "event"); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return Guard(__func__, [&] {
    const std::shared_ptr<const Mark> mark = StreamOf(stream)->Record();
    events.Update(event, "event", [&](Event& changed) { changed.mark = mark; });
  });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return Guard(__func__, [&] {
    StreamOf(stream);
    events.Update(event, "event", [](Event& changed) { changed = {}; });
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return Guard(__func__, [&] { StreamOf(stream)->SubmitWait(events.Get(event, "event")->mark); });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return Guard(__func__, [&] {
    const std::shared_ptr<const Mark> mark = events.Get(event, "event")->mark;
    if (mark == nullptr) return;
    if (const auto graph = mark->graph.lock();
        graph != nullptr && graph == mark->stream->Capturing())
      Fail(ACL_ERROR_RT_STREAM_CAPTURED,
           "the event's stream is being captured, so its work does not run");
    mark->stream->WaitFor(mark->count);
    mark->stream->ThrowFailure(mark->count);
    if (!mark->time)
      Fail(ACL_ERROR_RT_EVENT_NOT_COMPLETE,
           "the event's stream was destroyed by force before reaching it");
  });
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status) {
  return Guard(__func__, [&] {
    *NotNull(status, "status") = events.Get(event, "event")->IsPending()
                                     ? ACL_EVENT_STATUS_NOT_READY
                                     : ACL_EVENT_STATUS_COMPLETE;
  });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return Guard(__func__, [&] {
    *NotNull(status, "status") = events.Get(event, "event")->IsPending()
                                     ? ACL_EVENT_RECORDED_STATUS_NOT_READY
                                     : ACL_EVENT_RECORDED_STATUS_COMPLETE;
  });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return Guard(__func__, [&] {
    const std::shared_ptr<const Mark> start = ReachedMark(startEvent, "startEvent");
    const float elapsed =
        CurrentDevices().MillisecondsBetween(*start, *ReachedMark(endEvent, "endEvent"));
    if (elapsed < 0)
      Fail(ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "endEvent was reached before startEvent");
    *NotNull(ms, "ms") = elapsed;
  });
}
