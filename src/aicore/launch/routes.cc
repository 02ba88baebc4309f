// <<<>>>, aclrtlaunch_NAME and ICPU_RUN_KF: they differ in their stream, and in how they tell of a
// failure.
#include "aicore/launch/routes.h"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "aicore/core.h"
#include "aicore/launch/kernel_type.h"
#include "aicore/launch/run.h"
#include "base/bytes.h"
#include "base/report.h"
#include "runtime/guard.h"
#include "runtime/host_events.h"
#include "runtime/stream_api.h"

namespace foothill {
namespace {

using Way = isa::Target::Route;

constexpr std::string_view kKernelTask = "a kernel";

constinit std::atomic<uint64_t> cpu_tiling_key = 0;

struct alignas(64) ArgumentLine {
  uint8_t bytes[64];
};

// Any word among the arguments that points into an allocation may be a pointer, also within a
// struct.
std::vector<Region> RegionsIn(const isa::Closure& closure) {
  std::vector<Region> regions;
  for (size_t at = 0; at + sizeof(uintptr_t) <= closure.size; at += sizeof(uintptr_t)) {
    std::optional<Region> region =
        RegionAt(LoadAs<uintptr_t>(static_cast<const char*>(closure.bytes) + at));
    if (region && std::ranges::count(regions, region->begin, &Region::begin) == 0)
      regions.push_back(std::move(*region));
  }
  return regions;
}

// Queued work and reports point into the library that has this code, so dlclose must leave it
// loaded, however it was linked.
void KeepLoaded(void* code) {
  thread_local std::array<void*, 61> kept{};
  void*& slot = kept[reinterpret_cast<uintptr_t>(code) % kept.size()];
  if (std::exchange(slot, code) == code) return;
  Dl_info unused;
  link_map* library = nullptr;
  if (dladdr1(code, &unused, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP) != 0 &&
      library->l_name[0] != '\0')
    dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

Task TaskFor(const isa::Target& target, const isa::Closure& closure, const void* entry) {
  aicore::Kernel kernel = KernelFor(target, closure, entry);
  Task task{.name = kKernelTask, .work = {}, .is_users_kernel = true, .kernel = target.kernel.name};
  for (const Region& region : kernel.regions) {
    const auto size = static_cast<int64_t>(region.size);
    task.bytes += size;
    if (host_events.IsHeard<TaskQueued>())
      task.touches.push_back(
          {{LoadAs<uint8_t*>(&region.begin), 0, ACL_UINT8, 1, 1, {size}, {1}}, true});
  }
  task.work = [kernel = std::move(kernel)] { RunAndReport(kernel); };
  return task;
}

// The task goes through a stream of its own, so that a fork waits for it like any other work.
void RunAtOnce(Task task) {
  const std::shared_ptr<Stream> stream = Stream::Open(-1);
  task.bytes = 0;
  stream->Submit(std::move(task));
  stream->Close(Stream::Pending::kRun);
}

// The caller gets no status, so this is reported like a bug in the kernel, and fails its stream.
void ReportRefusal(const isa::Target& target, const Error& error) {
  const Finding finding{.kind = Kind::kBadArgument,
                        .where = aicore::LocationOf(target.kernel.site),
                        .message = fmt::format("the launch is refused: {}", error.what()),
                        .kernel = target.kernel.name};
  Publish(finding);
  if (target.route == Way::kCpu) return;
  StreamOf(target.stream)->Submit({kKernelTask, [text = Headline(finding)] {
                                     throw Error(ACL_ERROR_INVALID_PARAM, text);
                                   }});
}

}  // namespace

aicore::Kernel KernelFor(const isa::Target& target, const isa::Closure& closure,
                         const void* entry) {
  if (closure.run == nullptr)
    Fail(ACL_ERROR_INVALID_PARAM, "the pointer to a struct argument is null");
  if (target.blocks < 1 || target.blocks > aicore::kMostBlocks) {
    Fail(ACL_ERROR_INVALID_PARAM, "it has {} blocks; there must be from 1 to {}", target.blocks,
         aicore::kMostBlocks);
  }
  std::vector<ArgumentLine> arguments(closure.size / sizeof(ArgumentLine) + 1);
  if (closure.size > 0) std::memcpy(arguments.data(), closure.bytes, closure.size);
  aicore::Kernel kernel{
      .name = target.kernel.name,
      .launched = aicore::LocationOf(target.kernel.site),
      .soc = &SocFor(target.soc),
      .blocks = target.blocks,
      .body = [run = closure.run, arguments = std::move(arguments)] { run(arguments.data()); },
      .tiling_key = cpu_tiling_key,
      .regions = RegionsIn(closure),
      .on_cpu_route = target.route == Way::kCpu};
  KeepLoaded(reinterpret_cast<void*>(closure.run));
  InferType(kernel, reinterpret_cast<const void*>(closure.run), entry);
  if (aicore::Layout(kernel.type, kernel.blocks, *kernel.soc).UsesCube())
    kernel.system_workspace = aicore::UnusedWorkspace();
  return kernel;
}

void QueueKernel(const isa::Target& target, const isa::Closure& closure, const void* entry) {
  StreamOf(target.stream)->Submit(TaskFor(target, closure, entry));
}

int isa::Launch(const Target& target, const Closure& closure, const void* entry) {
  if (InKernel()) Refuse(target.kernel, "a kernel cannot launch another");
  const int status = Guard(target.kernel.name, [&] {
    try {
      target.route == Way::kCpu ? RunAtOnce(TaskFor(target, closure, entry))
                                : QueueKernel(target, closure, entry);
    } catch (const Error& error) {
      if (target.route != Way::kStub && error.status() != ACL_ERROR_RT_AICORE_EXCEPTION)
        ReportRefusal(target, error);
      throw;
    }
  });
  if (status != ACL_SUCCESS && target.route == Way::kCpu) {
    std::fprintf(stderr, "ICPU_RUN_KF: %s\n", RecentErrorMessage());
    std::exit(1);
  }
  return status;
}

void* isa::AllocateForCpu(size_t bytes) {
  return GuardCreate("GmAlloc",
                     [&] { return Allocate(Place::kCpuRoute, std::max<size_t>(bytes, 1)); });
}

void isa::FreeForCpu(void* address) {
  if (address != nullptr &&
      Guard("GmFree", [&] { Free(Place::kCpuRoute, address); }) != ACL_SUCCESS) {
    std::fprintf(stderr, "%s\n", RecentErrorMessage());
  }
}

void isa::SetCpuTilingKey(uint64_t key) { cpu_tiling_key = key; }

}  // namespace foothill
