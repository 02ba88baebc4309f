#include "acl/acl_rt.h"
#include "runtime/device_kind.h"
#include "runtime/guard.h"
#include "runtime/host_events.h"
#include "runtime/memory.h"
#include "runtime/stream_api.h"

namespace foothill {
namespace {

MemoryPin PinRows(const void* address, size_t pitch, size_t width, size_t height,
                  std::string_view name) {
  constexpr auto kMost = static_cast<size_t>(kMaxViewSize);
  if (width > kMost || (height > 1 && pitch > kMost / (height - 1))) {
    Fail(ACL_ERROR_INVALID_PARAM, "{} would span more than 2^56 bytes", name);
  }
  const auto span = static_cast<int64_t>(pitch * (height - 1) + width);
  return PinMemory(NotNull(address, name), {0, span}, name, ACL_ERROR_INVALID_PARAM);
}

void NoteRows(Task& task, const void* address, size_t pitch, size_t width, size_t height,
              bool writes) {
  if (!host_events.IsHeard<TaskQueued>()) return;
  const TensorView rows{static_cast<uint8_t*>(const_cast<void*>(address)),
                        0,
                        ACL_UINT8,
                        1,
                        2,
                        {static_cast<int64_t>(height), static_cast<int64_t>(width)},
                        {height > 1 ? static_cast<int64_t>(pitch) : 0, 1}};
  task.touches.push_back({rows, writes});
}

void CheckFits(size_t size, std::string_view size_name, size_t room, std::string_view room_name) {
  if (size > room)
    Fail(ACL_ERROR_INVALID_PARAM, "{} is {}, more than {}, which is {}", size_name, size, room_name,
         room);
}

Task Copy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
            aclrtMemcpyKind kind) {
  // The addresses tell where memory lies, so the kind need only be one of the known ones.
  if (static_cast<unsigned>(kind) > ACL_MEMCPY_DEFAULT) {
    Fail(ACL_ERROR_INVALID_PARAM, "kind is {}; it must be an aclrtMemcpyKind",
         static_cast<int>(kind));
  }
  CheckFits(width, "width", dpitch, "dpitch");
  CheckFits(width, "width", spitch, "spitch");
  if (width == 0 || height == 0) return {"", [] {}};
  const MemoryPin dst_pin = PinRows(dst, dpitch, width, height, "dst");
  const MemoryPin src_pin = PinRows(src, spitch, width, height, "src");
  host_events.Announce(CopyAsked{kind, dst, src});
  Task task{.name = {},
            .work = {},
            .bytes = static_cast<int64_t>(2 * width * height),
            .borrows = dst_pin == nullptr || src_pin == nullptr};
  CurrentDevices().SetCopy(task, {dst, dpitch, src, spitch, width, height}, {dst_pin, src_pin});
  NoteRows(task, dst, dpitch, width, height, true);
  NoteRows(task, src, spitch, width, height, false);
  return task;
}

Task Copy(void* dst, size_t capacity, const void* src, size_t count, aclrtMemcpyKind kind) {
  CheckFits(count, "count", capacity, "destMax");
  return Copy2d(dst, count, src, count, count, 1, kind);
}

Task Fill(void* address, size_t capacity, int32_t value, size_t count) {
  CheckFits(count, "count", capacity, "maxCount");
  if (count == 0) return {"", [] {}};
  const MemoryPin pin = PinRows(address, count, count, 1, "devPtr");
  Task task{
      .name = {}, .work = {}, .bytes = static_cast<int64_t>(count), .borrows = pin == nullptr};
  CurrentDevices().SetFill(task, address, static_cast<uint8_t>(value), count, pin);
  NoteRows(task, address, count, count, 1, true);
  return task;
}

void RunNow(std::string_view name, Task task) {
  task.name = name;
  Stream::AwaitSmallTasks();
  host_events.Announce(BlockingCall{task});
  CurrentDevices().RunNow(task);
}

void Queue(std::string_view name, Task task, aclrtStream stream) {
  task.name = name;
  const bool borrows = task.borrows;
  const std::shared_ptr<Stream> target = StreamOf(stream);
  if (borrows && target->Capturing() != nullptr) {
    Fail(ACL_ERROR_RT_STREAM_CAPTURED,
         "the stream is being captured, so host memory must come from aclrtMallocHost");
  }
  const uint64_t count = target->Submit(std::move(task));
  if (borrows) target->WaitFor(count);  // callers reuse plain host memory at once
}

}  // namespace
}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  return Guard(__func__, [&] { RunNow("aclrtMemcpy", Copy(dst, destMax, src, count, kind)); });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  return Guard(__func__,
               [&] { Queue("aclrtMemcpyAsync", Copy(dst, destMax, src, count, kind), stream); });
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
  return Guard(__func__, [&] {
    RunNow("aclrtMemcpy2d", Copy2d(dst, dpitch, src, spitch, width, height, kind));
  });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                            size_t height, aclrtMemcpyKind kind, aclrtStream stream) {
  return Guard(__func__, [&] {
    Queue("aclrtMemcpy2dAsync", Copy2d(dst, dpitch, src, spitch, width, height, kind), stream);
  });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return Guard(__func__, [&] { RunNow("aclrtMemset", Fill(devPtr, maxCount, value, count)); });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
  return Guard(__func__,
               [&] { Queue("aclrtMemsetAsync", Fill(devPtr, maxCount, value, count), stream); });
}
