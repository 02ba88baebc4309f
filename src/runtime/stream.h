#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

namespace foothill {

class Stream;

// The moment when a stream has finished its first `count` tasks.
struct StreamPoint {
  std::shared_ptr<Stream> stream;
  uint64_t count = 0;
};

struct Task {
  std::string_view name;       // a literal, for the message if it fails
  std::function<void()> work;  // owns all that it needs
  int64_t bytes = 0;           // roughly what it touches: small tasks skip the worker thread
  StreamPoint after{};         // optional: it starts no earlier
};

// An ordered queue of tasks. A worker thread starts when one is needed, but a thread that waits
// runs the tasks itself if it gets there first, which saves two wake-ups and keeps its cache warm.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  using Deadline = std::optional<std::chrono::steady_clock::time_point>;

  // The stream lives until Close, and then until the last holder lets go.
  static std::shared_ptr<Stream> Open(int device);

  // Returns the point just after the task. A failure of the task is kept for ThrowFailure.
  StreamPoint Submit(Task task);

  StreamPoint End();
  bool HasFinished(uint64_t count);

  // False if the deadline passed first.
  bool WaitFor(uint64_t count, Deadline deadline = {});

  // Throws the first unreported failure among the first `count` tasks, and forgets them all.
  void ThrowFailure(uint64_t count);

  void Synchronize();

  // Refuses further tasks, and waits for the queued ones or drops them.
  enum class Pending { kRun, kDrop };
  void Close(Pending pending);

  // Waits for every open stream of the device, or of all, and throws the first failure.
  static void SynchronizeAll(std::optional<int> device);

  // For fork and exit. Pausing waits for the running tasks, and lets no others start.
  static void PauseAll();
  static void ResumeAll();
  static void AdoptAllInChild();
  static void StopWorkersAtExit();

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Failure {
    uint64_t count = 0;  // the failed task's number, from 1
    std::string_view task;
    std::exception_ptr exception;
  };

  explicit Stream(int device) : device_(device) {}

  // These need the lock.
  static Lock LockAndReviveWorkers();
  bool CanStart(const Task& task) const;
  bool CanStartNext() const { return !queue_.empty() && CanStart(queue_.front()); }
  void Run(Task task, Lock& lock);
  void RunNext(Lock& lock);
  void StartWorker();

  void Work();

  const int device_;
  std::deque<Task> queue_;
  uint64_t submitted_ = 0;
  uint64_t finished_ = 0;
  bool running_ = false;
  bool has_worker_ = false;
  bool closed_ = false;
  std::vector<Failure> failures_;  // not yet reported; with room for every unfinished task's
  std::condition_variable wake_worker_;
};

}  // namespace foothill
