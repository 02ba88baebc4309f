#pragma once

#include <list>
#include <map>
#include <vector>

#include "aicore/observers/range_index.h"
#include "aicore/observers/view_runs.h"
#include "base/bytes.h"
#include "base/overlap.h"
#include "runtime/task.h"

namespace foothill::checks {

// The memory that queued tasks will touch, indexed by address. `Owner` identifies a task.
template <class Owner>
class QueuedTouches {
 public:
  struct Entry;
  using Index = RangeIndex<Entry*>;

  struct Entry {
    int64_t number;
    Owner task;
    Touch touch;
    ViewRuns runs;
    std::vector<typename Index::Handle> handles{};
    int64_t near_misses = 0;  // searches that fell into a gap between its runs
  };
  using Handle = typename std::list<Entry>::iterator;

  Handle Insert(const Owner& task, const Touch& touch) {
    const auto entry =
        entries_.insert(entries_.end(), {inserted_++, task, touch, ViewRuns(touch.view)});
    if (entry->runs.size() > 0) File(*entry, entry->runs.Hull());
    return entry;
  }

  void Erase(Handle entry) {
    Unfile(*entry);
    entries_.erase(entry);
  }

  // Gives the oldest entry that shares a byte with `touch`, where at least one of the two writes.
  // Gives null if there is none. Of very many such entries, it compares only the first that it
  // finds.
  const Entry* FindConflict(const Touch& touch) {
    if (entries_.empty()) return nullptr;
    const ViewRuns runs(touch.view);
    Conflicts found;
    for (int64_t i = 0; i < runs.size() && found.size() < kMostCompared; ++i) {
      Search(writes_, runs[i], found);
      if (touch.writes) Search(reads_, runs[i], found);
    }
    return found.empty() ? nullptr : found.begin()->second;
  }

 private:
  using Conflicts = std::map<int64_t, const Entry*>;  // by number

  static constexpr size_t kMostCompared = 64;

  // A strided view is filed as one range, since it may have millions of runs. It is filed run by
  // run once its near misses have cost as much time as that will, so the total stays linear.
  static constexpr int64_t kNearMissesPerRun = 4;

  void File(Entry& entry, ByteRange range) {
    entry.handles.push_back((entry.touch.writes ? writes_ : reads_).Insert(range, &entry));
  }

  static void Unfile(Entry& entry) {
    for (const auto& handle : entry.handles) Index::Erase(handle);
    entry.handles.clear();
  }

  void Search(const Index& index, ByteRange range, Conflicts& found) {
    const TensorView bytes{.storage = LoadAs<uint8_t*>(&range.begin),
                           .dtype = ACL_UINT8,
                           .element_bytes = 1,
                           .rank = 1,
                           .dims = {range.end - range.begin},
                           .strides = {1}};
    std::vector<Entry*> too_coarse;
    index.AnyOf(range, [&](Entry* entry) {
      if (Overlap(bytes, entry->touch.view)) {
        found.emplace(entry->number, entry);
      } else if (++entry->near_misses / kNearMissesPerRun >= entry->runs.size()) {
        too_coarse.push_back(entry);
      }
      return found.size() >= kMostCompared;
    });
    for (Entry* entry : too_coarse) {
      Unfile(*entry);
      for (int64_t i = 0; i < entry->runs.size(); ++i) File(*entry, entry->runs[i]);
    }
  }

  std::list<Entry> entries_;
  int64_t inserted_ = 0;
  Index reads_;
  Index writes_;
};

}  // namespace foothill::checks
