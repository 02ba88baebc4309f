// The search sweeps the addresses upwards. All that it sorts by is fixed by the kernel, not by
// scheduling.
#include "aicore/observers/gm_trace.h"

#include <array>
#include <queue>
#include <set>
#include <utility>

#include "base/bytes.h"

namespace foothill::checks {
namespace {

using How = aicore::GmAccessed::How;

constexpr int64_t kLineBytes = 64;

// A row is compared with no more rows than this that write the same values, since more would add
// nothing to the report.
constexpr int kMostRivals = 64;

struct Row {
  const GmRows* rows;
  int64_t index;
  int64_t begin;

  bool IsScalarStore() const { return rows->is_scalar && rows->how == How::kWrite; }
  int64_t End() const { return begin + rows->bytes; }
  // The scalar unit writes a whole line back from its cache.
  int64_t ReachBegin() const { return IsScalarStore() ? begin / kLineBytes * kLineBytes : begin; }
  int64_t ReachEnd() const { return IsScalarStore() ? RoundUp(End(), kLineBytes) : End(); }
};

enum class Clash : uint8_t { kNone, kBytes, kSameValues, kCacheLine, kEarlyLook };

struct Race {
  Row first;  // this is a write; of two writes, it is the higher block's
  Row second;
  Clash clash;
  int64_t count = 1;

  auto Order() const {
    return std::tuple(first.rows->stretch->core, second.rows->stretch->core,
                      first.begin - first.rows->allocation);
  }
};

const char* VerbFor(How how) {
  return how == How::kRead ? "reads" : how == How::kWrite ? "writes" : "atomically updates";
}

Finding Describe(const Race& race, const aicore::Kernel& kernel) {
  const GmRows& mine = *race.first.rows;
  const GmRows& theirs = *race.second.rows;
  const aicore::Layout layout(kernel.type, kernel.blocks, *kernel.soc);
  const std::string other = layout.FullName(theirs.stretch->core);
  const int64_t begin = std::max(race.first.begin, race.second.begin) - mine.allocation;
  const int64_t end = std::min(race.first.End(), race.second.End()) - mine.allocation;
  Finding finding{.kind = Kind::kCoreRace,
                  .where = aicore::LocationOf(mine.call.site),
                  .kernel = kernel.name,
                  .block = layout.BlockOf(mine.stretch->core),
                  .count = race.count,
                  .core = layout.NameInBlock(mine.stretch->core)};
  finding.note = Note{aicore::LocationOf(theirs.call.site),
                      layout.IsMixed() ? fmt::format("that {} is here", theirs.call.name)
                                       : fmt::format("{}'s {} is here", other, theirs.call.name)};
  if (layout.BlockOf(mine.stretch->core) == layout.BlockOf(theirs.stretch->core)) {
    finding.remedy = layout.IsServer(mine.stretch->core) != layout.IsServer(theirs.stretch->core)
                         ? "wait for the product first, with WaitIterateAll or End"
                         : "put CrossCoreSetFlag, on the pipe that makes the first access, and "
                           "CrossCoreWaitFlag between the two";
  }
  if (race.clash == Clash::kCacheLine) {
    finding.message = fmt::format(
        "{} stores to byte {} of an allocation, and {} to byte {}; they share a 64-byte "
        "cache line, so one store can be lost",
        mine.call.name, race.first.begin - mine.allocation, other,
        race.second.begin - mine.allocation);
    finding.remedy =
        "keep the blocks' scalar results 64 bytes apart, or write them with DataCopyPad";
    return finding;
  }
  finding.message =
      fmt::format("{} {} bytes {} to {} of an allocation, and {} {} them with no barrier between",
                  mine.call.name, VerbFor(mine.how), begin, end, other, VerbFor(theirs.how));
  if (race.clash == Clash::kEarlyLook) {
    finding.severity = Severity::kWarning;
    finding.remedy =
        "the scalar may be from before or after the product; this is harmless only if no result "
        "depends on it";
  }
  if (race.clash == Clash::kSameValues) {
    finding.severity = Severity::kWarning;
    finding.message += "; the values are the same";
    finding.remedy =
        "this is harmless only while they stay the same; DataCopyPad writes an exact number of "
        "bytes";
  }
  return finding;
}

class Sweep {
 public:
  Sweep(GmTrace& trace, const aicore::Layout& layout) : trace_(trace), layout_(layout) {}

  // Rows come by phase, and then by the start of their reach.
  void Visit(const Row& row) {
    const Stretch& stretch = *row.rows->stretch;
    const bool is_new_phase = std::exchange(phase_, stretch.phase) != stretch.phase;
    CloseRowsUpTo(is_new_phase ? INT64_MAX : row.ReachBegin());
    for (const How how : {How::kWrite, How::kAtomic, How::kRead}) {
      if (how == How::kWrite || how != row.rows->how) Compare(row, OpenFor(how));
    }
    const auto opened =
        OpenFor(row.rows->how).emplace(std::pair(stretch.core, stretch.number), row);
    closings_.push({row.ReachEnd(), opened});
  }

  void Report(const aicore::Kernel& kernel, aicore::Findings& findings) const {
    int64_t order = 0;  // These come after all that a block reported itself.
    for (const auto& [key, race] : races_)
      findings.Add(Describe(race, kernel), {INT64_MAX, order++});
  }

 private:
  using OpenRows = std::multimap<std::pair<int64_t, int64_t>, Row>;  // by core and stretch

  struct Closing {
    int64_t address;
    OpenRows::iterator row;

    bool operator>(const Closing& other) const { return address > other.address; }
  };

  OpenRows& OpenFor(How how) { return open_[static_cast<size_t>(how)]; }

  void CloseRowsUpTo(int64_t address) {
    for (; !closings_.empty() && closings_.top().address <= address; closings_.pop())
      OpenFor(closings_.top().row->second.rows->how).erase(closings_.top().row);
  }

  // The stretches of another core that are not ordered with the row's own are consecutive. So
  // this jumps over the rows that cannot race, however many of them overlap this one.
  void Compare(const Row& row, const OpenRows& others) {
    const Stretch& mine = *row.rows->stretch;
    int rivals = 0;
    for (auto at = others.begin(); at != others.end() && rivals < kMostRivals;) {
      const Stretch& theirs = *at->second.rows->stretch;
      if (AreOneCore(theirs.core, mine.core) || theirs.Follows(mine)) {
        at = others.lower_bound({theirs.core + 1, 0});
      } else if (mine.Follows(theirs)) {
        at = others.lower_bound({theirs.core, mine.after->at(theirs.core)});
      } else {
        const Row& other = at++->second;
        const Clash clash = ClashOf(row, other);
        if (clash == Clash::kNone) continue;
        Keep(row, other, clash);
        rivals += clash == Clash::kSameValues || clash == Clash::kEarlyLook ? 1 : kMostRivals;
      }
    }
  }

  // A cube core serves its vector cores only once it has done its own part of the kernel.
  bool AreOneCore(int64_t a, int64_t b) const {
    const auto [lower, higher] = std::minmax(a, b);
    return a == b || (layout_.IsServer(higher) && lower == layout_.CubeOf(layout_.BlockOf(higher)));
  }

  // Kernels print an element of their output as they start, which harms nothing.
  bool IsEarlyLook(const Row& look, const Row& other) const {
    return look.rows->is_scalar && look.rows->how == How::kRead &&
           look.rows->stretch->number == 0 &&
           (layout_.IsServer(other.rows->stretch->core) ||
            std::string_view(other.rows->call.name) == "IterateAll");
  }

  // The two rows must be of stretches that are not ordered.
  Clash ClashOf(const Row& a, const Row& b) {
    const ByteRange shared{std::max(a.begin, b.begin), std::min(a.End(), b.End())};
    if (shared.begin >= shared.end)
      return a.IsScalarStore() && b.IsScalarStore() ? Clash::kCacheLine : Clash::kNone;
    if (IsEarlyLook(a, b) || IsEarlyLook(b, a)) return Clash::kEarlyLook;
    const bool differ = a.rows->how != How::kWrite || b.rows->how != How::kWrite ||
                        trace_.contested[phase_].FirstIn(shared) != nullptr;
    return differ ? Clash::kBytes : Clash::kSameValues;
  }

  void Keep(const Row& a, const Row& b, Clash clash) {
    const auto rank = [](const Row& row) {
      return std::pair(row.rows->how != How::kRead, row.rows->stretch->core);
    };
    const Race race = rank(a) > rank(b) ? Race{a, b, clash} : Race{b, a, clash};
    const isa::Site site = race.first.rows->call.site;
    const auto [kept, is_new] = races_.try_emplace({site.file, site.line, clash}, race);
    if (is_new) return;
    const int64_t count = kept->second.count + 1;
    if (race.Order() < kept->second.Order()) kept->second = race;
    kept->second.count = count;
  }

  GmTrace& trace_;
  const aicore::Layout layout_;
  int64_t phase_ = 0;
  std::array<OpenRows, 3> open_;  // by How: the rows that may still reach later rows
  std::priority_queue<Closing, std::vector<Closing>, std::greater<>> closings_;
  std::map<std::tuple<std::string_view, int, Clash>, Race> races_;
};

// Rows cannot race if their allocation is only read, or only updated atomically.
void DropHarmless(std::vector<GmRows>& all) {
  std::map<std::pair<int64_t, int64_t>, std::set<How>> uses;
  for (const GmRows& rows : all) uses[{rows.stretch->phase, rows.allocation}].insert(rows.how);
  std::erase_if(all, [&](const GmRows& rows) {
    return rows.how != How::kWrite && uses[{rows.stretch->phase, rows.allocation}].size() == 1;
  });
}

}  // namespace

bool Stretch::Follows(const Stretch& other) const {
  if (after == nullptr) return false;
  const auto over = after->find(other.core);
  return over != after->end() && over->second > other.number;
}

void FindRaces(GmTrace& trace, const aicore::Kernel& kernel, aicore::Findings& findings) {
  DropHarmless(trace.rows);
  const auto order = [](const Row& row) {
    const GmRows& rows = *row.rows;
    return std::tuple(rows.stretch->phase, row.ReachBegin(), rows.stretch->core,
                      rows.stretch->number, rows.call.site.line, rows.how, row.begin, rows.bytes);
  };
  const auto later = [&](const Row& a, const Row& b) { return order(a) > order(b); };
  std::priority_queue<Row, std::vector<Row>, decltype(later)> next(later);
  for (const GmRows& rows : trace.rows) next.push({&rows, 0, rows.begin});
  Sweep sweep(trace, {kernel.type, kernel.blocks, *kernel.soc});
  for (std::optional<Row> last; !next.empty();) {
    const Row row = next.top();
    next.pop();
    if (row.index + 1 < row.rows->count)
      next.push({row.rows, row.index + 1, row.begin + row.rows->pitch});
    if (!last || later(row, *last)) sweep.Visit(row);  // else a loop did the same again
    last = row;
  }
  sweep.Report(kernel, findings);
}

}  // namespace foothill::checks
