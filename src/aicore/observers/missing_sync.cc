#include "aicore/observers/missing_sync.h"

#include <atomic>
#include <cstdlib>
#include <utility>

#include "aicore/observers/callers.h"
#include "aicore/observers/queued_touches.h"
#include "aicore/observers/range_history.h"
#include "base/bytes.h"
#include "base/journal.h"
#include "base/settings.h"
#include "runtime/host_events.h"
#include "runtime/locks.h"
#include "runtime/stream.h"

namespace foothill::checks {
namespace {

// One launch reports no more copies than this, since a loop may have made any number of them.
constexpr size_t kMostCopiesReported = 16;

struct BlockingCopy {
  int64_t number;
  std::string_view function;
  bool writes;
  Callers callers;
};

// For each byte of one allocation, this holds the latest copies that read it and that wrote it.
struct LatestCopies {
  RangeHistory<std::shared_ptr<const BlockingCopy>, kMostCopiesReported> reads;
  RangeHistory<std::shared_ptr<const BlockingCopy>, kMostCopiesReported> writes;
};

class Queued;

// All of this is guarded by locks::listeners.
struct Backlog {
  QueuedTouches<const Queued*> touches;  // of the tasks that are not users' kernels
  int64_t waiting_kernels = 0;
  int64_t unfinished_kernels = 0;
  int64_t copies_made = 0;
  std::map<uintptr_t, LatestCopies> copies;  // by allocation; kept while kernels are unfinished
};
Backlog& backlog = *new Backlog;

// A task is in the backlog from when it is queued until it starts or is dropped.
class Queued {
 public:
  explicit Queued(const Task& task) : name(task.name), is_users_kernel_(task.is_users_kernel) {
    if (!is_users_kernel_) callers = Callers::Capture();
    touches_.reserve(task.touches.size());
  }
  Queued(const Queued&) = delete;
  Queued& operator=(const Queued&) = delete;

  ~Queued() {
    const std::lock_guard lock(locks::listeners);
    StopWaiting();
    if (is_users_kernel_ && --backlog.unfinished_kernels == 0) backlog.copies.clear();
  }

  void Enter(const Task& task) {
    const std::lock_guard lock(locks::listeners);
    first_copy = backlog.copies_made;
    if (is_users_kernel_) {
      ++backlog.waiting_kernels;
      ++backlog.unfinished_kernels;
      return;
    }
    for (const Touch& touch : task.touches) touches_.push_back(backlog.touches.Insert(this, touch));
  }

  void Start() {
    const std::lock_guard lock(locks::listeners);
    StopWaiting();
    end_copy = backlog.copies_made;
  }

  const std::string_view name;
  Callers callers;
  int64_t first_copy = 0;
  int64_t end_copy = 0;

 private:
  void StopWaiting() {
    if (!std::exchange(is_waiting_, false)) return;
    if (is_users_kernel_) --backlog.waiting_kernels;
    for (const auto& touch : touches_) backlog.touches.Erase(touch);
  }

  const bool is_users_kernel_;
  bool is_waiting_ = true;
  std::vector<QueuedTouches<const Queued*>::Handle> touches_;
};

constinit thread_local const Queued* running_task = nullptr;

Finding Overtaking(std::string_view function, bool copy_writes, std::string_view work,
                   bool work_writes) {
  return {.kind = Kind::kMissingSync,
          .message =
              fmt::format("{} {} memory that {} {}, and the host has not waited for that", function,
                          copy_writes ? "writes" : "reads", work, work_writes ? "writes" : "reads"),
          .note = Note{{}, "it was queued here"}};
}

// Returns whether the copy has been reported.
bool CompareWithKnownTouches(const Task& copy) {
  std::unique_lock lock(locks::listeners);
  for (const Touch& touch : copy.touches) {
    const auto* conflict = backlog.touches.FindConflict(touch);
    if (conflict == nullptr) continue;
    const Finding finding =
        Overtaking(copy.name, touch.writes, conflict->task->name, conflict->touch.writes);
    const Callers queued = conflict->task->callers;
    lock.unlock();
    RecordOnHost(finding, Callers::Capture(), queued);
    return true;
  }
  return false;
}

void RememberForKernels(const Task& task) {
  if (const std::lock_guard lock(locks::listeners); backlog.waiting_kernels == 0) return;
  const Callers callers = Callers::Capture();
  for (const Touch& touch : task.touches) {
    const std::optional<Region> allocation = RegionAt(AddressOf(touch.view.storage));
    if (!allocation) continue;  // a kernel cannot reach plain host memory
    const ViewRuns rows(touch.view);
    const std::lock_guard lock(locks::listeners);
    const auto copy = std::make_shared<const BlockingCopy>(
        BlockingCopy{backlog.copies_made++, task.name, touch.writes, callers});
    LatestCopies& latest = backlog.copies[allocation->begin];
    for (int64_t row = 0; row < rows.size(); ++row)
      (touch.writes ? latest.writes : latest.reads).Add(rows[row], copy);
  }
}

class MissingSync {
 public:
  void On(const TaskQueued& event) {
    if (!CurrentSettings().Checks(Kind::kMissingSync)) return;
    Stream::RunOnlyWhenAwaited();
    Task& task = event.task;
    const auto queued = std::make_shared<Queued>(task);
    queued->Enter(task);
    task.work = [queued, work = std::move(task.work)] {
      queued->Start();
      running_task = queued.get();
      const std::unique_ptr<const Queued*, void (*)(const Queued**)> reset(
          &running_task, [](const Queued** slot) { *slot = nullptr; });
      work();
    };
  }

  static void On(const BlockingCall& event) {
    if (!is_in_callback && !CompareWithKnownTouches(event.task)) RememberForKernels(event.task);
  }

  static void On(const MemoryUnmapped& memory) {
    const std::lock_guard lock(locks::listeners);
    backlog.copies.erase(memory.address);
  }
};

[[maybe_unused]] const bool kDefersWork =
    UnderCheck() && (host_events.Subscribe(*new MissingSync), true);

}  // namespace

Overtaken::Overtaken(const aicore::Kernel& kernel) : kernel_(kernel) {
  if (running_task == nullptr) return;
  first_copy_ = running_task->first_copy;
  end_copy_ = running_task->end_copy;
}

void Overtaken::On(const aicore::GmAccessed& access) {
  const bool writes = access.how != aicore::GmAccessed::How::kRead;
  const auto begin = static_cast<int64_t>(AddressOf(access.address));
  std::map<int64_t, std::shared_ptr<const BlockingCopy>> overtakers;  // by number
  std::unique_lock lock(locks::listeners);
  const auto latest = backlog.copies.find(access.region.begin);
  if (latest == backlog.copies.end() || reported_copies_.size() == kMostCopiesReported) return;
  const auto collect = [&](const auto& copies) {
    copies.ForEach({begin, begin + access.bytes}, [&](const auto& copy) {
      if (copy->number >= first_copy_ && copy->number < end_copy_ &&
          reported_copies_.size() < kMostCopiesReported &&
          reported_copies_.insert(copy->number).second) {
        overtakers.emplace(copy->number, copy);
      }
    });
  };
  collect(latest->second.writes);
  if (writes) collect(latest->second.reads);
  lock.unlock();
  for (const auto& [number, copy] : overtakers) {
    Finding finding =
        Overtaking(copy->function, copy->writes, "the kernel " + kernel_.name, writes);
    const isa::Call& call = aicore::Core::Current()->call();
    finding.note = Note{aicore::LocationOf(call.site), fmt::format("its {} is here", call.name)};
    RecordOnHost(finding, copy->callers);
  }
}

}  // namespace foothill::checks
