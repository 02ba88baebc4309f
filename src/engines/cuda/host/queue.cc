#include "engines/cuda/host/queue.h"

#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <mutex>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "engines/cuda/host/module.h"

namespace foothill::gpu {
namespace {

// Pinning memory is slow and can stall the GPU, so reports share slots that are never unpinned.
class ReportSlots {
 public:
  std::shared_ptr<void> Take(Driver& driver) {
    constexpr size_t kSlotsAtOnce = 64;
    std::unique_lock lock(mutex_);
    if (free_.empty()) {
      made_ += kSlotsAtOnce;
      free_.reserve(made_);  // so that giving back cannot fail
      auto* slots = static_cast<uint8_t*>(
          driver.Allocate(kPinnedHost, kSlotsAtOnce * Queue::kMostReportBytes));
      for (size_t i = 0; i < kSlotsAtOnce; ++i)
        free_.push_back(slots + i * Queue::kMostReportBytes);
    }
    void* slot = free_.back();
    free_.pop_back();
    lock.unlock();
    return {slot, [this](void* used) {
              const std::lock_guard again(mutex_);
              free_.push_back(used);
            }};
  }

 private:
  std::mutex mutex_;
  std::vector<void*> free_;
  size_t made_ = 0;
};
ReportSlots& report_slots = *new ReportSlots;

// CUDA calls every address that it does not know pageable, a freed one too. Reading that directly
// would crash.
void RequireReadable(const void* address, std::string_view name,
                     int status = ACL_ERROR_INVALID_PARAM) {
  char byte = 0;
  const iovec to{&byte, 1};
  const iovec from{const_cast<void*>(address), 1};
  if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) < 0 && errno == EFAULT)
    Fail(status, "{} points into memory that was freed, or never allocated", name);
}

bool MayOverlap(const Rows& rows) {
  const auto end = [&](const void* first, size_t pitch) {
    return AddressOf(first) + (rows.height - 1) * pitch + rows.width;
  };
  return AddressOf(rows.to) < end(rows.from, rows.from_pitch) &&
         AddressOf(rows.from) < end(rows.to, rows.to_pitch);
}

}  // namespace

Queue::Queue(StreamId stream) : driver_(TheDriver()), stream_(stream) {
  driver_.MakeCurrent(stream.device);
}

Queue::~Queue() {
  for (void* address : scratch_) driver_.FreeInOrder(stream_, address);
}

uint8_t* Queue::Scratch(size_t bytes) {
  scratch_.reserve(scratch_.size() + 1);
  scratch_.push_back(driver_.AllocateInOrder(stream_, std::max<size_t>(bytes, 1)));
  return static_cast<uint8_t*>(scratch_.back());
}

bool Queue::Reaches(const void* address, std::string_view name) {
  const int place = driver_.PlaceOf(address);
  if (place == kPageableHost) RequireReadable(address, name, ACLNN_ERR_PARAM_INVALID);
  if (place >= 0 && place != stream_.device && !driver_.Connect(stream_.device, place)) {
    FailInvalid("{} is on device {}, which the stream's device {} cannot reach", name, place,
                stream_.device);
  }
  uses_host_memory_ = uses_host_memory_ || place == kPinnedHost;
  return place != kPageableHost;
}

void Queue::Copy(const Rows& rows) {
  if (driver_.PlaceOf(rows.to) == kPageableHost) RequireReadable(rows.to, "dst");
  if (driver_.PlaceOf(rows.from) == kPageableHost) RequireReadable(rows.from, "src");
  if (!MayOverlap(rows)) return driver_.Copy(stream_, rows);
  // CUDA leaves the result of that undefined.
  uint8_t* between = Scratch(rows.width * rows.height);
  driver_.Copy(stream_, {between, rows.width, rows.from, rows.from_pitch, rows.width, rows.height});
  driver_.Copy(stream_, {rows.to, rows.to_pitch, between, rows.width, rows.width, rows.height});
}

void Queue::Fill(void* address, uint8_t value, size_t bytes) {
  const int place = driver_.PlaceOf(address);
  if (place == stream_.device) return driver_.Fill(stream_, address, value, bytes);
  if (place == kPageableHost) RequireReadable(address, "devPtr");
  // This stream cannot fill such memory, so it is done here, in its turn.
  Wait();
  if (place < 0) {
    std::memset(address, value, bytes);
  } else {
    driver_.Fill(driver_.ThreadsOwnStream(place), address, value, bytes);
    driver_.Synchronize(driver_.ThreadsOwnStream(place));
  }
}

void Queue::Report(const void* on_device, size_t bytes, std::function<void(const void*)> judge) {
  const std::shared_ptr<void> slot = report_slots.Take(driver_);
  verdict_ = [slot, judge = std::move(judge)] { judge(slot.get()); };
  Copy(slot.get(), on_device, bytes);
}

}  // namespace foothill::gpu
