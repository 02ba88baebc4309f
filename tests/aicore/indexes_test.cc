// The structures that keep the checks' cost linear must agree with a plain search.
#include <random>
#include <set>

#include "aicore/observers/gm_trace.h"
#include "aicore/observers/queued_touches.h"
#include "aicore/observers/range_history.h"
#include "aicore/on_core.h"

namespace foothill::test {
namespace {

TEST(RangeIndex, FindsEachOverlapOnce) {
  std::mt19937 random(1);
  const auto any_range = [&] {
    const auto begin = static_cast<int64_t>(random() % 200);
    return ByteRange{begin, begin + 1 + static_cast<int64_t>(random() % (1U << random() % 8))};
  };
  checks::RangeIndex<int> index;
  std::map<int, std::pair<ByteRange, checks::RangeIndex<int>::Handle>> present;
  for (int round = 0; round < 3000; ++round) {
    const auto id = static_cast<int>(random() % 60);
    if (const auto old = present.extract(id)) {
      checks::RangeIndex<int>::Erase(old.mapped().second);
    } else {
      const ByteRange range = any_range();
      present[id] = {range, index.Insert(range, id)};
    }
    const ByteRange asked = any_range();
    std::multiset<int> expected;
    std::multiset<int> found;
    for (const auto& [each, entry] : present) {
      if (entry.first.begin < asked.end && asked.begin < entry.first.end) expected.insert(each);
    }
    index.AnyOf(asked, [&](int each) { return found.insert(each), false; });
    ASSERT_EQ(found, expected);
  }
}

// The view has up to three short dimensions, and strides of any sign. It may be empty.
TensorView AnyView(std::mt19937& random, std::vector<uint8_t>& memory) {
  TensorView view{memory.data(), 400 + static_cast<int64_t>(random() % 300), ACL_INT16, 2, 3};
  for (size_t i = 0; i < view.rank; ++i) {
    view.dims[i] = random() % 30 == 0 ? 0 : 1 + static_cast<int64_t>(random() % 3);
    view.strides[i] = random() % 2 == 0 ? static_cast<int64_t>(random() % 4)
                                        : static_cast<int64_t>(random() % 121) - 60;
  }
  return view;
}

std::set<int64_t> AddressesIn(const TensorView& view) {
  std::set<int64_t> addresses;
  for (int64_t i = 0; i < view.Count(); ++i) {
    const int64_t element = i % view.dims[0] * view.strides[0] +
                            i / view.dims[0] % view.dims[1] * view.strides[1] +
                            i / view.dims[0] / view.dims[1] * view.strides[2];
    const auto address = static_cast<int64_t>(AddressOf(view.data() + 2 * element));
    addresses.insert({address, address + 1});
  }
  return addresses;
}

TEST(ViewRuns, CoverExactlyTheViewsBytes) {
  std::mt19937 random(1);
  std::vector<uint8_t> memory(4096);
  for (int round = 0; round < 1000; ++round) {
    const TensorView view = AnyView(random, memory);
    const checks::ViewRuns runs(view);
    std::set<int64_t> covered;
    for (int64_t i = 0; i < runs.size(); ++i) {
      for (int64_t at = runs[i].begin; at < runs[i].end; ++at) covered.insert(at);
    }
    ASSERT_EQ(covered, AddressesIn(view));
  }
}

// Entries live long enough here for many of them to be filed run by run.
TEST(QueuedTouches, FindTheOldestConflict) {
  std::mt19937 random(1);
  std::vector<uint8_t> memory(4096);
  checks::QueuedTouches<int> touches;
  std::map<int, checks::QueuedTouches<int>::Handle> present;
  for (int round = 0; round < 1500; ++round) {
    if (round % 10 == 0) {
      const auto id = static_cast<int>(random() % 10);
      if (const auto old = present.extract(id)) touches.Erase(old.mapped());
      present[id] = touches.Insert(round, {AnyView(random, memory), random() % 2 == 0});
    }
    const Touch copy{AnyView(random, memory), random() % 2 == 0};
    const std::set<int64_t> copied = AddressesIn(copy.view);
    std::set<int> conflicts;
    for (const auto& [id, entry] : present) {
      for (const int64_t address : AddressesIn(entry->touch.view)) {
        if ((copy.writes || entry->touch.writes) && copied.contains(address))
          conflicts.insert(entry->task);
      }
    }
    const auto* found = touches.FindConflict(copy);
    ASSERT_EQ(found == nullptr ? -1 : found->task, conflicts.empty() ? -1 : *conflicts.begin());
  }
}

TEST(RangeHistory, KeepsEachBytesLastValues) {
  constexpr size_t kDepth = 4;
  std::mt19937 random(1);
  const auto any_range = [&] {
    const auto begin = static_cast<int64_t>(random() % 100);
    return ByteRange{begin, begin + 1 + static_cast<int64_t>(random() % (1U << random() % 7))};
  };
  checks::RangeHistory<int, kDepth> history;
  std::map<int64_t, std::deque<int>> by_byte;
  for (int round = 0; round < 1000; ++round) {
    const ByteRange given = any_range();
    history.Add(given, round);
    for (int64_t at = given.begin; at < given.end; ++at) {
      by_byte[at].push_back(round);
      if (by_byte[at].size() > kDepth) by_byte[at].pop_front();
    }
    const ByteRange asked = any_range();
    std::set<int> expected;
    std::set<int> found;
    for (int64_t at = asked.begin; at < asked.end; ++at)
      expected.insert(by_byte[at].begin(), by_byte[at].end());
    history.ForEach(asked, [&](int each) { found.insert(each); });
    ASSERT_EQ(found, expected);
  }
}

// Three blocks take steps in a random order, and some steps wait for another block. Each step makes
// one access, whose line is its index in the trace. No two writes store the same values.
checks::GmTrace AnyTrace(std::mt19937& random) {
  using Clock = std::map<int64_t, int64_t>;
  checks::GmTrace trace;
  std::array<Clock, 3> clocks;
  for (int line = 0; line < 24; ++line) {
    const auto block = static_cast<int64_t>(random() % clocks.size());
    Clock& own = clocks.at(static_cast<size_t>(block));
    for (const Clock& awaited : clocks) {
      if (random() % 8 == 0) continue;
      for (const auto& [other, over] : awaited) own[other] = std::max(own[other], over);
    }
    trace.stretches.push_back({block, own[block]++, 0, std::make_shared<Clock>(own)});
    trace.rows.push_back({.begin = static_cast<int64_t>(random() % 60),
                          .bytes = 1 + static_cast<int64_t>(random() % 30),
                          .pitch = 0,
                          .count = 1,
                          .allocation = 0,
                          .stretch = &trace.stretches.back(),
                          .call = {"DataCopy", isa::Here("kernel", line)},
                          .how = static_cast<aicore::GmAccessed::How>(random() % 3),
                          .is_scalar = false});
  }
  trace.contested[0].Assign({0, 100}, true);
  return trace;
}

bool AreRacing(const checks::GmRows& a, const checks::GmRows& b) {
  return a.stretch->core != b.stretch->core && !a.stretch->Follows(*b.stretch) &&
         !b.stretch->Follows(*a.stretch) && a.begin < b.begin + b.bytes &&
         b.begin < a.begin + a.bytes &&
         (a.how != b.how || a.how == aicore::GmAccessed::How::kWrite);
}

TEST(FindRaces, AgreesWithComparingEveryPair) {
  std::mt19937 random(1);
  const aicore::Kernel kernel{.name = "", .launched = {}, .blocks = 100, .body = {}};
  std::set<bool> outcomes;
  for (int round = 0; round < 500; ++round) {
    checks::GmTrace trace = AnyTrace(random);
    const std::vector<checks::GmRows> rows = trace.rows;
    bool has_race = false;
    for (const checks::GmRows& a : rows) {
      for (const checks::GmRows& b : rows) has_race |= AreRacing(a, b);
    }
    aicore::Findings findings(/*heeds_waivers=*/false);
    checks::FindRaces(trace, kernel, findings);
    ASSERT_EQ(!findings.Sorted().empty(), has_race);
    for (const Finding& finding : findings.Sorted()) {
      ASSERT_TRUE(AreRacing(rows.at(static_cast<size_t>(finding.where.line)),
                            rows.at(static_cast<size_t>(finding.note.value().where.line))));
    }
    outcomes.insert(has_race);
  }
  EXPECT_EQ(outcomes.size(), 2);
}

}  // namespace
}  // namespace foothill::test
