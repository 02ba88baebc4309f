// What the runtime's devices are: the CPU, or GPUs. Nothing else in the runtime knows which.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "base/rows.h"
#include "runtime/memory.h"
#include "runtime/pages.h"
#include "runtime/stream.h"

namespace foothill {

class DeviceKind {
 public:
  virtual int Count() const = 0;

  // Names what sets the count, for a message.
  virtual std::string_view SourceOfCount() const = 0;

  // Returns the makers' names of the devices, if they are not the CPU.
  virtual std::vector<std::string> Names() const = 0;

  // Lets one device use the other's memory, and returns false if it cannot.
  virtual bool Connect(int device, int peer) const = 0;

  virtual std::shared_ptr<Stream> OpenStream(int device) const = 0;

  // `size` is what the caller asked for, and the pages have `padded_size`.
  virtual std::unique_ptr<Pages> TakePages(Place place, size_t size, size_t padded_size) const = 0;

  virtual MemoryTotals Totals() const = 0;

  // These two give a task its work, which holds the pins.
  virtual void SetCopy(Task& task, const Rows& rows, std::array<MemoryPin, 2> pins) const = 0;
  virtual void SetFill(Task& task, void* address, uint8_t value, size_t count,
                       MemoryPin pin) const = 0;

  // Runs a task outside every stream, and returns when it is done.
  virtual void RunNow(Task& task) const = 0;

  // Both marks have been reached.
  virtual float MillisecondsBetween(const Mark& start, const Mark& end) const = 0;

 protected:
  ~DeviceKind() = default;
};

// Returns the kind whose devices are all the CPU, with ordinary memory.
const DeviceKind& CpuDevices();

// Returns the kind that FOOTHILL_ENGINE runs on. engines/engines.cc defines it.
const DeviceKind& CurrentDevices();

// Refuses the feature by name where the devices are GPUs.
void RequireCpuDevices(std::string_view feature);

}  // namespace foothill
