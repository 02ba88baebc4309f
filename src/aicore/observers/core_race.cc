#include "aicore/observers/core_race.h"

#include <cstring>
#include <utility>

#include "base/bytes.h"

namespace foothill::checks {
namespace {

// Add searches this many records for a line's last rows. That is more than a loop has accesses.
constexpr size_t kRecentRows = 16;

// Each stretch has its own clock, so a chain of flags through n blocks takes memory for n^2
// entries. Blocks that far apart cannot be under way together, and are taken as ordered.
constexpr size_t kMostClockEntries = 256;

// Accesses with no pattern take a record each. The blocks share this many for reads, and as many
// for the rest; what comes after a block's share goes unchecked.
constexpr int64_t kMostRows = int64_t{1} << 17;
constexpr int64_t kLeastRowsEach = 64;

BlockClock Joined(const BlockClock& a, const BlockClock& b) {
  if (a == nullptr || b == nullptr) return a == nullptr ? b : a;
  auto both = std::make_shared<std::map<int64_t, int64_t>>(*a);
  for (const auto& [block, over] : *b) (*both)[block] = std::max((*both)[block], over);
  return both;
}

// Returns false if `row` does not continue `rows`.
bool Extend(GmRows& rows, const GmRows& row) {
  if (rows.count == 1 && row.begin >= rows.begin && row.begin <= rows.begin + rows.bytes) {
    rows.bytes = std::max(rows.bytes, row.begin + row.bytes - rows.begin);
    return true;
  }
  if (row.bytes != rows.bytes || row.begin < rows.begin) return false;
  if (rows.count == 1) rows.pitch = row.begin - rows.begin;
  if (row.begin != rows.begin + rows.count * rows.pitch) return false;
  ++rows.count;
  return true;
}

}  // namespace

void CoreRace::Begin(const Stretch& stretch) {
  stretch_ = &shared_.trace_.stretches.emplace_back(stretch);
}

void CoreRace::On(const aicore::BlockBegan& /*event*/) {
  const std::lock_guard lock(shared_.mutex_);
  Begin({core_.number()});
  follows_pipes_ = core_.layout().UsesCube() && core_.client() == nullptr;
  last_release_ = -1;
  room_for_reads_ = room_for_others_ = std::max(
      (core_.layout().UsesCube() ? 4 : 1) * kMostRows / core_.layout().Cores(), kLeastRowsEach);
}

// An access that was still under way at an earlier release counts as made in the present stretch,
// but it follows only what it followed when it was issued.
void CoreRace::Release(isa::Pipe after) {
  const Stretch* issued = nullptr;
  const Stretch* delayed = nullptr;
  for (const isa::Pipe pipe : aicore::kWorkingPipes) {
    const int64_t complete =
        after == isa::Pipe::kAll || after == pipe ? INT64_MAX : clocks_.Known(after, pipe);
    for (std::deque<size_t>& waiting = unreleased_[static_cast<size_t>(pipe)];
         !waiting.empty() && rows_[waiting.front()].step <= complete; waiting.pop_front()) {
      const Stretch*& stretch = rows_[waiting.front()].stretch;
      if (stretch->number > last_release_) continue;
      if (std::exchange(issued, stretch) != stretch) {
        delayed = &shared_.trace_.stretches.emplace_back(
            Stretch{stretch->core, stretch_->number, stretch->phase, stretch->after});
      }
      stretch = delayed;
    }
  }
  last_release_ = stretch_->number;
}

void CoreRace::On(const aicore::BlockEnded& /*event*/) {
  if (!writing_) writing_.lock();
  Release(isa::Pipe::kAll);
  shared_.trace_.rows.insert(shared_.trace_.rows.end(), rows_.begin(), rows_.end());
  writing_.unlock();
  rows_.clear();
}

void CoreRace::On(const aicore::BlockReleased& event) {
  const std::lock_guard lock(shared_.mutex_);
  Release(event.after);
  if (!event.token.everyone) {
    const auto own = std::make_shared<std::map<int64_t, int64_t>>();
    (*own)[stretch_->core] = stretch_->number + 1;
    Stretch& released = shared_.released_[{event.token.channel, event.token.sequence}];
    released.after = Joined(released.after, Joined(stretch_->after, own));
    released.phase = std::max(released.phase, stretch_->phase);
  }
  Begin({stretch_->core, stretch_->number + 1, stretch_->phase, stretch_->after});
}

void CoreRace::On(const aicore::BlockAcquired& event) {
  const std::lock_guard lock(shared_.mutex_);
  Stretch next{stretch_->core, stretch_->number + 1,
               stretch_->phase + (event.token.everyone ? 1 : 0)};
  if (!event.token.everyone) {
    const Stretch& released = shared_.released_[{event.token.channel, event.token.sequence}];
    next.after = Joined(stretch_->after, released.after);
    next.phase = std::max(next.phase, released.phase);
  }
  if (next.after != nullptr && next.after->size() > kMostClockEntries) {
    next.after = nullptr;
    ++next.phase;
  }
  Begin(next);
}

void CoreRace::NoteValues(const aicore::GmAccessed& write) {
  writing_.lock();
  if (std::exchange(shared_.phase_, stretch_->phase) != stretch_->phase) shared_.written_.Clear();
  const auto begin = static_cast<int64_t>(AddressOf(write.address));
  const ByteRange range{begin, begin + write.bytes};
  shared_.written_.ForEach(range, [&](ByteRange again, bool /*value*/) {
    const auto same = [&](int64_t at) {
      return write.address[at - begin] == write.incoming[at - begin];
    };
    while (again.begin < again.end && same(again.begin)) ++again.begin;
    while (again.begin < again.end && same(again.end - 1)) --again.end;
    shared_.trace_.contested[stretch_->phase].Assign(again, true);
  });
  shared_.written_.Assign(range, true);
}

bool CoreRace::Add(const GmRows& row) {
  for (size_t back = 1; back <= std::min(rows_.size(), kRecentRows); ++back) {
    GmRows& rows = rows_[rows_.size() - back];
    if (rows.call.site.line != row.call.site.line || rows.call.site.file != row.call.site.file ||
        rows.call.name != row.call.name || rows.how != row.how ||
        rows.allocation != row.allocation || rows.stretch != row.stretch) {
      continue;
    }
    if ((!follows_pipes_ || row.is_scalar || rows.step == row.step) && Extend(rows, row))
      return true;
    break;
  }
  int64_t& room = row.how == aicore::GmAccessed::How::kRead ? room_for_reads_ : room_for_others_;
  if (room-- <= 0) return false;
  if (follows_pipes_ && !row.is_scalar)
    unreleased_[static_cast<size_t>(core_.pipe())].push_back(rows_.size());
  rows_.push_back(row);
  return true;
}

void CoreRace::On(const aicore::GmAccessed& access) {
  if (access.is_staging) return;
  ByteRange part{0, access.bytes};
  // Kernels write a ragged tail by adding zeros to their neighbour's bytes.
  if (access.how == aicore::GmAccessed::How::kAtomic && core_.state().atomic == isa::Atomic::kAdd) {
    while (part.begin < part.end && access.incoming[part.begin] == 0) ++part.begin;
    while (part.begin < part.end && access.incoming[part.end - 1] == 0) --part.end;
  }
  if (part.begin == part.end) return;
  const bool is_traced =
      Add({static_cast<int64_t>(AddressOf(access.address)) + part.begin, part.end - part.begin,
           /*pitch=*/0, /*count=*/1, static_cast<int64_t>(access.region.begin), stretch_,
           core_.call(), access.how, core_.pipe() == isa::Pipe::kScalar, core_.step()});
  if (is_traced && access.how == aicore::GmAccessed::How::kWrite) NoteValues(access);
}

void CoreRace::On(const aicore::GmWritten& /*event*/) {
  if (writing_) writing_.unlock();
}

}  // namespace foothill::checks
