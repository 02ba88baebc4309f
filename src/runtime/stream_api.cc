#include "runtime/stream_api.h"

#include "acl/acl_rt.h"
#include "runtime/device.h"
#include "runtime/device_kind.h"
#include "runtime/guard.h"
#include "runtime/handle_table.h"

namespace foothill {
namespace {

auto& streams =
    HandleTable<void, Stream>::Make("stream", ACL_ERROR_INVALID_PARAM, ACL_ERROR_RT_INVALID_HANDLE);

void CreateStream(aclrtStream* stream) {
  NotNull(stream, "stream");
  *stream = streams.Add(CurrentDevices().OpenStream(CurrentDevice()));
}

constexpr int32_t kNoTimeout = -1;

void Synchronize(Stream& stream, int32_t timeout) {
  if (timeout < kNoTimeout)
    Fail(ACL_ERROR_INVALID_PARAM, "timeout is {}; it must be -1 or more", timeout);
  if (stream.Capturing() != nullptr)
    Fail(ACL_ERROR_RT_STREAM_CAPTURED, "the stream is being captured, so its work does not run");
  Stream::Deadline deadline;
  if (timeout != kNoTimeout)
    deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(timeout);
  const uint64_t count = stream.Submitted();
  if (!stream.WaitFor(count, deadline)) {
    stream.NoteTimeout(count);
    Fail(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "the stream is still busy after {} ms", timeout);
  }
  stream.ThrowFailure(count);
}

}  // namespace

std::shared_ptr<Stream> StreamOf(aclrtStream handle) {
  return handle == nullptr ? DefaultStream() : streams.Get(handle, "stream");
}

}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclError aclrtCreateStream(aclrtStream* stream) {
  return Guard(__func__, [&] { CreateStream(stream); });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/,
                                     uint32_t /*flag*/) {
  return Guard(__func__, [&] { CreateStream(stream); });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return Guard(__func__, [&] { streams.Remove(stream, "stream")->Close(Stream::Pending::kRun); });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return Guard(__func__, [&] { streams.Remove(stream, "stream")->Close(Stream::Pending::kDrop); });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return Guard(__func__, [&] { Synchronize(*StreamOf(stream), kNoTimeout); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return Guard(__func__, [&] { Synchronize(*StreamOf(stream), timeout); });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return Guard(__func__, [&] {
    const std::shared_ptr<Stream> target = StreamOf(stream);
    *NotNull(status, "status") = target->HasFinished(target->Submitted())
                                     ? ACL_STREAM_STATUS_COMPLETE
                                     : ACL_STREAM_STATUS_NOT_READY;
  });
}
