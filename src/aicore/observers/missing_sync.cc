#include "aicore/observers/missing_sync.h"

#include <cstdlib>
#include <utility>

#include "base/bytes.h"
#include "base/journal.h"
#include "base/overlap.h"
#include "base/settings.h"
#include "runtime/host_events.h"
#include "runtime/locks.h"
#include "runtime/stream.h"

namespace foothill::checks {
namespace {

struct Queued {
  std::string_view name;
  std::vector<Touch> touches;
  bool is_users_kernel;
  Callers callers;
  bool has_started = false;
  std::vector<BlockingTouch> overtaken_by{};
};

constinit thread_local const Queued* running_task = nullptr;

Finding Overtaking(const BlockingTouch& copy, std::string_view work, bool work_writes) {
  return {.kind = Kind::kMissingSync,
          .message = fmt::format("{} {} memory that {} {}, and the host has not waited for that",
                                 copy.function, copy.touch.writes ? "writes" : "reads", work,
                                 work_writes ? "writes" : "reads"),
          .note = Note{{}, "it was queued here"}};
}

// All plain host memory counts as one.
uintptr_t AllocationOf(const Touch& touch) {
  return RegionAt(AddressOf(touch.view.storage)).value_or(Region()).begin;
}

class MissingSync {
 public:
  void On(const TaskQueued& event) {
    if (!CurrentSettings().Checks(Kind::kMissingSync)) return;
    Stream::RunOnlyWhenAwaited();
    Task& task = event.task;
    const auto queued = std::make_shared<Queued>(
        Queued{task.name, task.touches, task.is_users_kernel, Callers::Capture()});
    task.work = [queued, work = std::move(task.work)] {
      std::unique_lock lock(locks::listeners);
      queued->has_started = true;
      lock.unlock();
      running_task = queued.get();
      const std::unique_ptr<const Queued*, void (*)(const Queued**)> reset(
          &running_task, [](const Queued** slot) { *slot = nullptr; });
      work();
    };
    for (const Touch& touch : task.touches) {
      const uintptr_t allocation = AllocationOf(touch);
      const std::lock_guard lock(locks::listeners);
      std::deque<std::weak_ptr<Queued>>& users = users_[allocation];
      while (!users.empty() && users.front().expired()) users.pop_front();
      if (users.empty() || users.back().lock() != queued) users.push_back(queued);
    }
  }

  void On(const BlockingCall& event) {
    for (const Touch& touch : event.task.touches) {
      for (const std::shared_ptr<Queued>& work : UsersOf(AllocationOf(touch))) {
        if (Compare(event.task.name, touch, *work)) return;
      }
    }
  }

  void On(const MemoryUnmapped& memory) {
    const std::lock_guard lock(locks::listeners);
    users_.erase(memory.address);
  }

 private:
  std::vector<std::shared_ptr<Queued>> UsersOf(uintptr_t allocation) {
    std::vector<std::shared_ptr<Queued>> waiting;
    const std::lock_guard lock(locks::listeners);
    std::erase_if(users_[allocation], [&](const std::weak_ptr<Queued>& user) {
      if (auto work = user.lock(); work != nullptr && !work->has_started)
        waiting.push_back(std::move(work));
      return user.expired();
    });
    return waiting;
  }

  // Whether it has been reported.
  static bool Compare(std::string_view function, const Touch& copy, Queued& work) {
    for (const Touch& touch : work.touches) {
      if (!(touch.writes || copy.writes) || !Overlap(touch.view, copy.view)) continue;
      const BlockingTouch blocking{function, copy, Callers::Capture()};
      if (!work.is_users_kernel) {
        RecordOnHost(Overtaking(blocking, work.name, touch.writes), blocking.callers, work.callers);
        return true;
      }
      const std::lock_guard lock(locks::listeners);
      if (!work.has_started && work.overtaken_by.size() < kMostSuspects)
        work.overtaken_by.push_back(blocking);
      break;
    }
    return false;
  }

  // For one kernel. A loop that fills slices of one allocation would else take quadratic memory.
  static constexpr size_t kMostSuspects = 16;

  std::map<uintptr_t, std::deque<std::weak_ptr<Queued>>> users_;  // by allocation
};

[[maybe_unused]] const bool kDefersWork =
    UnderCheck() && (host_events.Subscribe(*new MissingSync), true);

}  // namespace

Overtaken::Overtaken(const aicore::Kernel& kernel) : kernel_(kernel) {
  if (running_task == nullptr) return;
  for (const BlockingTouch& copy : running_task->overtaken_by) suspects_.emplace_back(copy);
}

void Overtaken::On(const aicore::GmAccessed& access) {
  const bool writes = access.how != aicore::GmAccessed::How::kRead;
  const TensorView bytes{
      const_cast<uint8_t*>(access.address), 0, ACL_UINT8, 1, 1, {access.bytes}, {1}};
  for (Suspect& suspect : suspects_) {
    if (suspect.reported || !(writes || suspect.copy.touch.writes) ||
        !Overlap(bytes, suspect.copy.touch.view))
      continue;
    if (suspect.reported.exchange(true)) continue;
    Finding finding = Overtaking(suspect.copy, "the kernel " + kernel_.name, writes);
    const isa::Call& call = aicore::Core::Current()->call();
    finding.note = Note{aicore::LocationOf(call.site), fmt::format("its {} is here", call.name)};
    RecordOnHost(finding, suspect.copy.callers);
  }
}

}  // namespace foothill::checks
