// Sorting, against std::stable_sort.
#include <random>

#include "aicore/on_core.h"

namespace foothill::test {
namespace {

using Ranked = std::vector<std::pair<float, uint32_t>>;

// With many ties.
Ranked Scored(size_t count) {
  std::mt19937 random(7);
  Ranked pairs;
  for (uint32_t i = 0; i < count; ++i)
    pairs.emplace_back(static_cast<float>(random() % 40) - 20, 70000 + i);
  return pairs;
}

Ranked SortedInRuns(Ranked pairs, int length) {
  for (auto run = pairs.begin(); run != pairs.end(); run += length)
    std::stable_sort(run, run + length, [](auto a, auto b) { return a.first > b.first; });
  return pairs;
}

template <class T>
Ranked PairsIn(const LocalTensor<T>& list, size_t count) {
  Ranked pairs;
  for (size_t i = 0; i < count; ++i)
    pairs.emplace_back(list.GetValue(i * 8 / sizeof(T)),
                       list.template ReinterpretCast<uint32_t>().GetValue(2 * i + 1));
  return pairs;
}

template <class T>
struct Sorter {
  Sorter() {
    for (size_t i = 0; i < given.size(); ++i) {
      scores.SetValue(i, given[i].first);
      indices.SetValue(i, given[i].second);
    }
  }

  MrgSortSrcList<T> Runs() const {
    return {runs, runs[GetSortOffset<T>(32)], runs[GetSortOffset<T>(64)],
            runs[GetSortOffset<T>(96)]};
  }

  // Static, as a kernel that is stopped runs no destructors.
  static inline const Ranked given = Scored(256);
  TPipe pipe;
  const LocalTensor<T> scores = Scratch<T>(pipe, 256);
  const LocalTensor<uint32_t> indices = Scratch<uint32_t>(pipe, 256);
  const LocalTensor<T> runs = Scratch<T>(pipe, GetSortLen<T>(256));
  const LocalTensor<T> merged = Scratch<T>(pipe, GetSortLen<T>(256));
};

template <class T>
void ExpectSorting() {
  const Sorter<T> s;
  Sort32(s.runs, s.scores, s.indices, 8);
  EXPECT_EQ(PairsIn(s.runs, 256), SortedInRuns(s.given, 32));
  const uint16_t lengths[] = {32, 32, 32, 32};
  MrgSort(s.merged, s.Runs(), {lengths, false, 15, 2});
  EXPECT_EQ(PairsIn(s.merged, 256), SortedInRuns(s.given, 128));

  LocalTensor<T> concatenated;
  Concat(concatenated, s.scores, s.runs, 16);
  Sort<T, false>(s.merged, concatenated, s.indices, s.runs, 8);
  EXPECT_EQ(PairsIn(s.merged, 256), SortedInRuns(s.given, 32));
  Sort<T, true>(s.merged, concatenated, s.indices, s.runs, 8);
  Extract(s.scores, s.indices, s.merged, 8);
  Ranked extracted;
  for (size_t i = 0; i < 256; ++i)
    extracted.emplace_back(s.scores.GetValue(i), s.indices.GetValue(i));
  EXPECT_EQ(extracted, SortedInRuns(s.given, 256));
}

TEST(Sort, IsStableAndDescending) {
  OnCore(ExpectSorting<float>);
  OnCore(ExpectSorting<half>);
}

TEST(Sort, AMergeCanStopWhenAListRunsOut) {
  OnCore([] {
    const Sorter<float> s;
    Sort32(s.runs, s.scores, s.indices, 4);
    const uint16_t lengths[] = {32, 5, 32, 32};
    Ranked wanted = SortedInRuns(s.given, 32);
    const auto last = wanted[36];
    wanted.resize(96);
    wanted.erase(wanted.begin() + 37, wanted.begin() + 64);
    wanted = SortedInRuns(wanted, 69);
    wanted.erase(std::ranges::find(wanted, last) + 1, wanted.end());
    std::array<uint32_t, 4> counts{};
    for (const auto& pair : wanted) ++counts[(pair.second - 70000) / 32];

    std::array<uint32_t, 4> taken{};
    Duplicate(s.merged, 99, 512);
    MrgSort<float, true>(s.merged, s.Runs(), lengths, taken.data(), 7, 1);
    EXPECT_EQ(PairsIn(s.merged, wanted.size()), wanted);
    EXPECT_EQ(s.merged.GetValue(2 * wanted.size()), 99);
    EXPECT_EQ(taken, counts);
    uint16_t got[4] = {};
    GetMrgSortResult(got[0], got[1], got[2], got[3]);
    EXPECT_TRUE(std::ranges::equal(got, counts));
  });
}

TEST(Sort, ProposalsCarryTheirFields) {
  OnCore([] {
    Sorter<float> s;
    const auto labels = Filled(s.pipe, Counting<float>(64, 70000));
    ProposalConcat(s.merged, s.scores, 4, 4);
    ProposalConcat(s.merged, labels, 4, 5);
    RpSort16(s.runs, s.merged, 4);
    const uint16_t lengths[] = {16, 16, 16, 16};
    MrgSort4(s.merged, {s.runs, s.runs[128], s.runs[256], s.runs[384]}, {lengths, false, 15, 1});
    ProposalExtract(s.scores, s.merged, 4, 4);
    ProposalExtract(labels, s.merged, 4, 5);
    Ranked got;
    for (size_t i = 0; i < 64; ++i) got.emplace_back(s.scores.GetValue(i), labels.GetValue(i));
    EXPECT_EQ(got, SortedInRuns(Scored(64), 64));
  });
}

TEST(Sort, ProposalsMayGoToGmWithOnlyTheirScores) {
  const Gm<float> gm(128);
  OnCore([&] {
    Sorter<float> s;
    ProposalConcat(s.merged, s.scores, 1, 4);
    PipeBarrier<PIPE_ALL>();
    DataCopy(gm, s.merged, 128);
    EXPECT_EQ(gm.Values()[12], s.scores.GetValue(1));
  });
}

TEST(Sort, RefusesWhatTheHardwareCannotMerge) {
  const uint16_t lengths[] = {32, 32, 32, 4096};
  const auto merge = [&](std::string_view words, const MrgSort4Info& info) {
    Finds(Kind::kBadArgument, words, 1, [&] {
      const Sorter<float> s;
      HERE MrgSort(s.merged, s.Runs(), info);
    });
  };
  merge("3, 7 or 15", {lengths, false, 5, 1});
  merge("only with four lists", {lengths, false, 7, 2});
  merge("from 0 to 4095", {lengths, false, 15, 1});
}

}  // namespace
}  // namespace foothill::test
