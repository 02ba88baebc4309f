// What the runtime announces about the host's calls. Listeners subscribe as the library loads. They
// may be called under any of the runtime's locks, and so take none but locks::listeners.
#pragma once

#include "acl/acl_rt.h"
#include "base/bus.h"
#include "runtime/memory.h"
#include "runtime/task.h"

namespace foothill {

// While this is heard, an allocation has whole pages to itself.
struct MemoryMade {
  Place place;
  uintptr_t address;
  size_t size;
  size_t padded_size;  // with any slack
};

// An operator is launched with a view that runs past its allocation, into the slack.
struct SlackUsed {
  std::string_view name;
  ByteRange bytes;  // from the start of the allocation
  size_t size;
};

struct MemoryFreed {
  uintptr_t address;
};

// Some time after it was freed: the address may now be used for anything.
struct MemoryUnmapped {
  uintptr_t address;
};

struct HandleMade {
  uintptr_t handle;
  std::string_view kind;
};

struct HandleEnded {
  uintptr_t handle;
};

// A listener to these two may wrap the task's work.
struct TaskQueued {
  Task& task;
  const void* stream;
};

struct BlockingCall {
  Task& task;
};

// A listener may leave in `past` what it knows of the stream so far. It gets that back when a
// stream is made to wait for the mark.
struct MarkQueued {
  const void* stream;
  std::shared_ptr<const void>& past;
};

struct WaitQueued {
  const void* stream;
  const void* past;
};

struct CopyAsked {
  aclrtMemcpyKind kind;
  const void* dst;
  const void* src;
};

// A callback's place in its stream orders its calls, although the host has waited for nothing.
inline constinit thread_local bool is_in_callback = false;

struct Finalizing {};

using HostEvents = Bus<MemoryMade, MemoryFreed, MemoryUnmapped, HandleMade, HandleEnded, TaskQueued,
                       BlockingCall, MarkQueued, WaitQueued, CopyAsked, SlackUsed, Finalizing>;

inline HostEvents& host_events = *new HostEvents;

}  // namespace foothill
