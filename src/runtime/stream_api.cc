#include "runtime/stream_api.h"

#include "acl/acl_rt.h"
#include "runtime/device.h"
#include "runtime/guard.h"
#include "runtime/handle_table.h"

namespace foothill {
namespace {

auto& streams =
    HandleTable<void, Stream>::Make("stream", ACL_ERROR_INVALID_PARAM, ACL_ERROR_RT_INVALID_HANDLE);

void CreateStream(aclrtStream* stream) {
  NotNull(stream, "stream");
  *stream = streams.Add(Stream::Open(CurrentDevice()));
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
  return Guard(__func__, [&] { StreamOf(stream)->Synchronize(); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return Guard(__func__, [&] {
    if (timeout < -1)
      Fail(ACL_ERROR_INVALID_PARAM, "timeout is {}; it must be -1 or more", timeout);
    Stream::Deadline deadline;
    if (timeout >= 0)
      deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(timeout);
    const StreamPoint end = StreamOf(stream)->End();
    if (!end.stream->WaitFor(end.count, deadline)) {
      Fail(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "the stream is still busy after {} ms", timeout);
    }
    end.stream->ThrowFailure(end.count);
  });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return Guard(__func__, [&] {
    const StreamPoint end = StreamOf(stream)->End();
    *NotNull(status, "status") = end.stream->HasFinished(end.count) ? ACL_STREAM_STATUS_COMPLETE
                                                                    : ACL_STREAM_STATUS_NOT_READY;
  });
}
