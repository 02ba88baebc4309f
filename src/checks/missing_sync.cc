#include "checks/missing_sync.h"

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
  Callers callers;
  std::weak_ptr<Stream> stream;  // set for a user's kernel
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

class MissingSync {
 public:
  void On(const TaskQueued& event) {
    if (!CurrentSettings().Checks(Kind::kMissingSync)) return;
    Stream::RunOnlyWhenAwaited();
    Task& task = event.task;
    auto queued = std::make_shared<Queued>(Queued{task.name, task.touches, Callers::Capture(), {}});
    if (task.is_users_kernel) queued->stream = event.stream.weak_from_this();
    const std::lock_guard lock(locks::listeners);
    task.work = [this, number = ++last_number_, queued, work = std::move(task.work)] {
      std::unique_lock started(locks::listeners);
      queued_.erase(number);
      started.unlock();
      running_task = queued.get();
      const std::unique_ptr<const Queued*, void (*)(const Queued**)> reset(
          &running_task, [](const Queued** slot) { *slot = nullptr; });
      work();
    };
    queued_[last_number_] = queued;
  }

  void On(const BlockingCall& event) {
    std::optional<Callers> callers;
    for (const std::shared_ptr<Queued>& work : StillQueued()) {
      if (!callers) callers = Callers::Capture();
      for (const Touch& touch : event.task.touches)
        Compare({event.task.name, touch, *callers}, *work);
    }
  }

 private:
  std::vector<std::shared_ptr<Queued>> StillQueued() {
    std::vector<std::shared_ptr<Queued>> alive;
    const std::lock_guard lock(locks::listeners);
    std::erase_if(queued_, [&](const auto& entry) {
      if (auto work = entry.second.lock()) alive.push_back(std::move(work));
      return entry.second.expired();  // dropped with its stream
    });
    return alive;
  }

  void Compare(const BlockingTouch& copy, Queued& work) {
    for (const Touch& touch : work.touches) {
      if ((touch.writes || copy.touch.writes) && Overlap(touch.view, copy.touch.view)) {
        return RecordOnHost(Overtaking(copy, work.name, touch.writes), copy.callers, work.callers);
      }
    }
    if (work.stream.expired()) return;
    const std::lock_guard lock(locks::listeners);
    const bool has_started = std::ranges::none_of(
        queued_, [&](const auto& entry) { return entry.second.lock().get() == &work; });
    if (!has_started) work.overtaken_by.push_back(copy);
    if (std::exchange(instance_, this) == nullptr) std::atexit(RunOvertakenKernels);
  }

  // A program that never waits at all must still be told.
  static void RunOvertakenKernels() {
    if (aicore::Core::Current() != nullptr) return;
    for (const std::shared_ptr<Queued>& work : instance_->StillQueued()) {
      const std::shared_ptr<Stream> stream = work->stream.lock();
      if (stream != nullptr && !work->overtaken_by.empty()) stream->WaitFor(stream->Submitted());
    }
  }

  static inline MissingSync* instance_ = nullptr;
  uint64_t last_number_ = 0;
  std::map<uint64_t, std::weak_ptr<Queued>> queued_;
};

[[maybe_unused]] const bool kDefersWork =
    UnderCheck() && (host_events.Subscribe(*new MissingSync), true);

}  // namespace

Overtaken::Overtaken(const aicore::Kernel& kernel) : kernel_(kernel) {
  if (running_task == nullptr) return;
  for (const BlockingTouch& copy : running_task->overtaken_by) {
    const uintptr_t address = AddressOf(copy.touch.view.storage);
    if (std::ranges::any_of(kernel.regions, [&](const Region& region) {
          return address - region.begin < region.size;
        })) {
      suspects_.emplace_back(copy);
    }
  }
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
