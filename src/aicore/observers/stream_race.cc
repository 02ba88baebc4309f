#include "aicore/observers/stream_race.h"

#include <map>
#include <utility>

#include "aicore/observers/callers.h"
#include "aicore/observers/range_map.h"
#include "aicore/observers/view_runs.h"
#include "base/bytes.h"
#include "base/journal.h"
#include "base/settings.h"
#include "runtime/host_events.h"
#include "runtime/locks.h"

namespace foothill::checks {

// For each other stream, this has the moment up to which its work is known to come first.
using StreamPast = std::map<const void*, int64_t>;

struct StreamWork {
  std::string name;
  Callers callers;
  const void* stream = nullptr;
  std::shared_ptr<const StreamPast> past{};
  int64_t queued = 0;  // These two are moments.
  int64_t finished = INT64_MAX;
  bool is_reported = false;
};

namespace {

struct StreamRecord {
  std::shared_ptr<const StreamPast> past = std::make_shared<StreamPast>();
  int64_t unfinished = 0;
  // The stream's latest work on each byte is enough: if that is ordered, so is all before it.
  RangeMap<std::shared_ptr<const StreamWork>> reads;
  RangeMap<std::shared_ptr<const StreamWork>> writes;
};

// All of this is guarded by locks::listeners.
struct StreamBooks {
  std::map<const void*, StreamRecord> streams;
  int64_t moment = 0;
  int64_t unfinished = 0;
  bool has_touches = false;
};
StreamBooks& stream_books = *new StreamBooks;

constinit thread_local const std::shared_ptr<StreamWork>* work_that_may_race = nullptr;

bool ComesFirst(const StreamWork& earlier, const StreamWork& later) {
  const auto known = later.past->find(earlier.stream);
  return earlier.finished < later.queued ||
         (known != later.past->end() && known->second >= earlier.queued);
}

void NoteStreamTouch(const std::shared_ptr<StreamWork>& work, ByteRange range, bool writes) {
  std::shared_ptr<const StreamWork> rival;
  bool rival_writes = false;
  std::unique_lock lock(locks::listeners);
  for (auto& [stream, record] : stream_books.streams) {
    if (stream == work->stream) {
      (writes ? record.writes : record.reads).Assign(range, work);
      continue;
    }
    for (const bool wrote : {false, true}) {
      if (!writes && !wrote) continue;
      (wrote ? record.writes : record.reads)
          .ForEach(range, [&](ByteRange /*part*/, const auto& other) {
            if (!ComesFirst(*other, *work)) std::tie(rival, rival_writes) = std::tie(other, wrote);
          });
    }
  }
  stream_books.has_touches = true;
  if (rival == nullptr || std::exchange(work->is_reported, true)) return;
  lock.unlock();
  // The report is at the one that was queued second, whichever ran first.
  std::pair<const StreamWork*, bool> first(rival.get(), rival_writes);
  std::pair<const StreamWork*, bool> second(work.get(), writes);
  if (first.first->queued > second.first->queued) std::swap(first, second);
  RecordOnHost({.kind = Kind::kStreamRace,
                .severity = Severity::kWarning,
                .message = fmt::format(
                    "{} {} memory that {} {} on another stream, and nothing orders the two",
                    second.first->name, second.second ? "writes" : "reads", first.first->name,
                    first.second ? "writes" : "reads"),
                .note = Note{{}, "the other was queued here"}},
               second.first->callers, first.first->callers);
}

// A task is unfinished for as long as this lives.
class UnfinishedWork {
 public:
  UnfinishedWork(const Task& task, const void* stream)
      : work_(std::make_shared<StreamWork>(
            StreamWork{task.is_users_kernel ? fmt::format("the kernel {}", task.kernel)
                                            : std::string(task.name),
                       Callers::Capture(), stream})),
        touches_(task.is_users_kernel ? std::vector<Touch>() : task.touches),
        is_users_kernel_(task.is_users_kernel) {
    const std::lock_guard lock(locks::listeners);
    StreamRecord& record = stream_books.streams[stream];
    work_->past = record.past;
    work_->queued = ++stream_books.moment;
    ++record.unfinished;
    ++stream_books.unfinished;
  }
  UnfinishedWork(const UnfinishedWork&) = delete;
  UnfinishedWork& operator=(const UnfinishedWork&) = delete;

  ~UnfinishedWork() {
    const std::lock_guard lock(locks::listeners);
    work_->finished = ++stream_books.moment;
    --stream_books.streams[work_->stream].unfinished;
    if (--stream_books.unfinished > 0) return;
    stream_books.streams.clear();
    stream_books.has_touches = false;
  }

  void Run(const std::function<void()>& body) const {
    if (!MayRace()) return body();
    for (const Touch& touch : touches_) {
      const ViewRuns runs(touch.view);
      for (int64_t i = 0; i < runs.size(); ++i) NoteStreamTouch(work_, runs[i], touch.writes);
    }
    work_that_may_race = is_users_kernel_ ? &work_ : nullptr;
    const std::shared_ptr<void> reset(nullptr,
                                      [](void* /*none*/) { work_that_may_race = nullptr; });
    body();
  }

 private:
  // A program with one stream at work pays for nothing more than this.
  bool MayRace() const {
    const std::lock_guard lock(locks::listeners);
    return stream_books.has_touches ||
           stream_books.unfinished > stream_books.streams[work_->stream].unfinished;
  }

  const std::shared_ptr<StreamWork> work_;
  const std::vector<Touch> touches_;
  const bool is_users_kernel_;
};

class StreamRace {
 public:
  static void On(const TaskQueued& event) {
    if (!CurrentSettings().Checks(Kind::kStreamRace) || !event.task.work) return;
    event.task.work = [unfinished = std::make_shared<UnfinishedWork>(event.task, event.stream),
                       body = std::move(event.task.work)] { unfinished->Run(body); };
  }

  static void On(const MarkQueued& mark) {
    const std::lock_guard lock(locks::listeners);
    const auto past = std::make_shared<StreamPast>(*stream_books.streams[mark.stream].past);
    (*past)[mark.stream] = stream_books.moment;
    mark.past = past;
  }

  static void On(const WaitQueued& wait) {
    if (wait.past == nullptr) return;
    const std::lock_guard lock(locks::listeners);
    std::shared_ptr<const StreamPast>& known = stream_books.streams[wait.stream].past;
    const auto joined = std::make_shared<StreamPast>(*known);
    for (const auto& [stream, moment] : *static_cast<const StreamPast*>(wait.past))
      (*joined)[stream] = std::max((*joined)[stream], moment);
    known = joined;
  }
};

[[maybe_unused]] const bool kFindsStreamRaces =
    UnderCheck() && (host_events.Subscribe(*new StreamRace), true);

}  // namespace

KernelOnStream::KernelOnStream()
    : work_(work_that_may_race == nullptr ? nullptr : *work_that_may_race) {}

// Atomic updates commute, so they count as reads, which race only with plain writes.
void KernelOnStream::On(const aicore::GmAccessed& access) const {
  if (access.is_staging) return;
  const auto begin = static_cast<int64_t>(AddressOf(access.address));
  NoteStreamTouch(work_, {begin, begin + access.bytes},
                  access.how == aicore::GmAccessed::How::kWrite);
}

}  // namespace foothill::checks
