#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/task.h"

namespace foothill {

class Stream;

struct TaskFailure {
  uint64_t count = 0;  // the task's number in its stream, from 1
  std::string_view task;
  std::exception_ptr exception;
};

// Tasks that were recorded in place of being run. Several streams may add to one graph, and the
// order in which they did is one that keeps all their waits. locks::streams guards it while open.
struct Graph {
  std::vector<Task> tasks;
  bool is_open = true;
  const Stream* origin = nullptr;
  void* handle = nullptr;
};

// One record of an event: the moment when a stream has finished its first `count` tasks.
struct Mark {
  std::shared_ptr<Stream> stream;
  uint64_t count = 0;
  // Set on reaching it. There is no time if the record was dropped.
  std::optional<std::chrono::steady_clock::time_point> time;
  std::optional<TaskFailure> failure;
  std::shared_ptr<void> device_event;  // of a device with a clock of its own
  std::weak_ptr<Graph> graph;          // A stream that waits for the mark joins this capture.
  std::shared_ptr<const void> past;    // See MarkQueued.
};

// An ordered queue of tasks. A worker thread starts when one is needed, but a thread that waits
// runs the tasks itself if it gets there first, which saves two wake-ups and keeps its cache warm.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  using List = std::list<std::shared_ptr<Stream>>;
  using Deadline = std::optional<std::chrono::steady_clock::time_point>;

  // The stream lives until Close, and then until the last holder lets go.
  static std::shared_ptr<Stream> Open(int device);
  virtual ~Stream() = default;

  // Returns the task's number. A failure of the task is kept for ThrowFailure.
  virtual uint64_t Submit(Task task);

  virtual std::shared_ptr<const Mark> Record();

  // Later tasks wait for the mark. A failure before it is this stream's too, since they would
  // otherwise work on its garbage unnoticed.
  virtual void SubmitWait(std::shared_ptr<const Mark> mark);

  // Until the capture ends, Submit only records. Capturing returns null for a stream that is not.
  void BeginCapture(const std::shared_ptr<Graph>& graph);
  std::shared_ptr<Graph> EndCapture();
  std::shared_ptr<Graph> Capturing();

  uint64_t Submitted() const;
  virtual bool HasFinished(uint64_t count);

  // False if the deadline passed first.
  virtual bool WaitFor(uint64_t count, Deadline deadline = {});

  // Lets the first `count` tasks run, even where tasks run only if they are awaited.
  void StartOn(uint64_t count) { WaitFor(count, std::chrono::steady_clock::time_point()); }

  // Throws the first unreported failure among the first `count` tasks, and forgets them all.
  void ThrowFailure(uint64_t count);
  void ForgetFailures(uint64_t count);

  // Notes that the program has stopped waiting for the first `count` tasks. From now on a teardown,
  // a fork and the exit do not wait for ever for a kernel that holds those tasks up.
  void NoteTimeout(uint64_t count);

  // Drops the queued tasks, and stops the kernel that is running. A kernel that issues no
  // instruction cannot be stopped, so the stream leaves that thread behind and goes on without it.
  void Abort();

  // Refuses further tasks, and waits for the queued ones or drops them.
  enum class Pending { kRun, kDrop };
  virtual void Close(Pending pending);

  // These wait for every open stream of the device, or of all devices. SynchronizeAll throws the
  // first failure. So does FinishAll, which also aborts a stream that is stuck after a timeout.
  using Ends = std::vector<std::pair<std::shared_ptr<Stream>, uint64_t>>;
  static Ends WaitForAll(std::optional<int> device);
  static void SynchronizeAll(std::optional<int> device);
  static void FinishAll(std::optional<int> device);

  // A small task seems to run within its launch. This keeps that true for a blocking copy, even
  // when a slow kernel has made a launch return early.
  static void AwaitSmallTasks();

  // For a fork. Pausing waits for the tasks that are running or that borrow memory, which may be
  // the stack of a thread that the child will not have, and lets no others start.
  static void PauseAll();
  static void ResumeAll();
  static void AdoptAllInChild();

  // For the exit. Afterwards, queued tasks run only if some thread waits for them.
  static void StopWorkers();

  // From now on a task runs only when some thread waits for it, however small it is. Asking twice
  // whether a task has finished counts as waiting.
  static void RunOnlyWhenAwaited();

 protected:
  explicit Stream(int device) : device_(device) {}

  // Into and out of the list of open streams.
  static std::shared_ptr<Stream> Enrol(std::shared_ptr<Stream> stream);
  void Withdraw();

  uint64_t submitted_ = 0;
  uint64_t finished_ = 0;
  bool closed_ = false;
  std::vector<TaskFailure> failures_;  // not yet reported; with room for every unfinished task's

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Entry {
    Task task;
    std::shared_ptr<const Mark> waits_for;
    std::shared_ptr<Mark> sets;
  };

  // The task under way. This lives on the stack of the thread that runs it.
  struct Running {
    std::string_view task;
    std::string_view kernel;
    bool is_on_worker = false;
    bool is_callback = false;
    bool is_left_behind = false;
    std::atomic<bool> stop = false;
  };

  static Lock LockAndReviveWorkers();
  static Ends EndsOf(std::optional<int> device);
  static void ThrowFirstFailure(const Ends& ends);
  uint64_t Add(Entry&& entry);
  void Work();
  bool WaitOrAbort(uint64_t count);  // false if it aborted

  // These need the lock.
  bool CanStart(const Entry& entry) const;
  bool HasTaskForWorker() const;
  std::shared_ptr<Graph> OpenGraph();
  void Join(const std::shared_ptr<Graph>& graph);
  bool RunsKernel() const { return running_ != nullptr && !running_->kernel.empty(); }
  bool IsStuck() const { return RunsKernel() && finished_ < overdue_; }
  // A callback may be waiting for the very thread that forks.
  bool MayOutlastFork() const {
    return IsStuck() || (running_ != nullptr && running_->is_callback);
  }
  Stream* FirstInTheWay();
  void Raise(uint64_t Stream::*level, uint64_t count);
  bool Run(Entry& entry, Lock& lock, bool on_worker);  // false if this thread was left behind
  bool RunNext(Lock& lock, bool on_worker);
  void StartWorker();
  void LeaveList();
  void DropQueued();
  void LeaveRunningBehind();
  std::optional<TaskFailure> TakeFailure(uint64_t count);

  const int device_;
  std::optional<List::iterator> place_;  // among the open streams
  std::deque<Entry> queue_;
  std::weak_ptr<Graph> graph_;
  std::atomic<bool> may_be_capturing_ = false;  // This saves an ordinary launch the lock.
  Running* running_ = nullptr;
  // Each of these is the number of the last task that...
  uint64_t queried_ = 0;  // ...was asked about
  uint64_t awaited_ = 0;  // ...the worker may run, when tasks run only if they are awaited
  uint64_t overdue_ = 0;  // ...a wait timed out on
  uint64_t small_ = 0;    // ...is queued although it should have run within its launch
  bool has_worker_ = false;
  std::condition_variable wake_worker_;
};

}  // namespace foothill
