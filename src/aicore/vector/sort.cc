// Sorting and merging. A record is moved whole, so unwritten padding stays with its own record.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "aicore/memory/mover.h"
#include "aicore/vector/float_rows.h"
#include "aicore/vector/lanes.h"

namespace foothill::isa {
namespace {

using aicore::Core;
using aicore::Mover;

constexpr int64_t kMostMerged = 4095;  // the most records in one list

// The fields count elements.
struct RecordLayout {
  RecordLayout(Record record, Element element)
      : size(record == Record::kPair ? 8 / element.bytes : 8),
        score(record == Record::kPair ? 0 : 4) {
    aicore::RequireType(aicore::IsFloat(element), element);
  }

  int64_t size;
  int64_t score;
};

// A NaN counts as the greatest.
bool Precedes(float a, float b) { return std::isnan(a) ? !std::isnan(b) : a > b; }

std::vector<float> Scores(Core& core, const Local& list, int64_t first, int64_t count, int64_t size,
                          int64_t score) {
  std::vector<float> values = aicore::ReadFloats(core, list, first * size, count * size).values;
  for (int64_t i = 0; i < count; ++i) values[i] = values[i * size + score];
  values.resize(static_cast<size_t>(count));
  return values;
}

// Merges the lists that start at record `first`, and returns how many records it took from each.
MrgSortResult MergeOnce(Core& core, Mover& mover, const Local& dst,
                        const MrgSortArguments& arguments, size_t lists, int64_t first) {
  const RecordLayout layout(arguments.record, dst.element);
  const int64_t bytes = layout.size * dst.element.bytes;
  std::vector<float> scores[4];
  for (size_t i = 0; i < lists; ++i) {
    if (arguments.lengths[i] > 0)
      scores[i] =
          Scores(core, arguments.lists[i], first, arguments.lengths[i], layout.size, layout.score);
  }
  MrgSortResult merged;
  uint16_t* taken = merged.taken;
  for (int64_t to = first;; ++to) {
    size_t best = lists;
    for (size_t i = 0; i < lists; ++i) {
      if (taken[i] == scores[i].size()) continue;
      if (best == lists || Precedes(scores[i][taken[i]], scores[best][taken[best]])) best = i;
    }
    if (best == lists) return merged;
    mover.Move({dst, to * bytes}, {arguments.lists[best], (first + taken[best]) * bytes}, bytes);
    if (++taken[best] == scores[best].size() && arguments.until_one_is_empty) return merged;
  }
}

}  // namespace

void Sort(const Call& call, const Local& dst, const Local& src, const Local* indices,
          int64_t length, int64_t runs) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const RecordLayout layout(indices != nullptr ? Record::kPair : Record::kProposal, src.element);
    if (length * runs == 0) return;
    const int64_t bytes = src.element.bytes;
    const int64_t record_bytes = layout.size * bytes;
    const Local sources[] = {src, indices != nullptr ? *indices : src};
    Mover mover(core, {&dst, 1}, {sources, indices != nullptr ? 2U : 1U});
    const std::vector<float> scores =
        Scores(core, src, 0, length * runs, indices != nullptr ? 1 : layout.size, layout.score);
    std::vector<int64_t> order(scores.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](int64_t a, int64_t b) {
      if (a / length != b / length) return a < b;
      return Precedes(scores[a], scores[b]) || (!Precedes(scores[b], scores[a]) && a < b);
    });
    int64_t to = 0;
    for (const int64_t from : order) {
      if (indices == nullptr) {
        mover.Move({dst, to}, {src, from * record_bytes}, record_bytes);
      } else {
        mover.Move({dst, to}, {src, from * bytes}, bytes);
        mover.Fill({dst, to + bytes}, 0, 4 / bytes - 1);
        mover.Move({dst, to + 4}, {*indices, 4 * from}, 4);
      }
      to += record_bytes;
    }
    mover.Commit(aicore::Computed::Work::kCompare);
  });
}

void MrgSort(const Call& call, const Local& dst, const MrgSortArguments& arguments) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const int64_t valid = arguments.valid_bits;
    if (valid != 3 && valid != 7 && valid != 15)
      aicore::Stop(Kind::kBadArgument, "was given {} for validBit; it must be 3, 7 or 15", valid);
    aicore::RequireWithin("the number of repeats", arguments.repeats, 0, UINT8_MAX);
    if (arguments.repeats > 1 && (valid != 15 || arguments.until_one_is_empty))
      aicore::Stop(Kind::kBadArgument, "can repeat only with four lists, each merged to its end");
    const size_t lists = valid == 3 ? 2 : valid == 7 ? 3 : 4;
    std::vector<Local> sources;
    int64_t total = 0;
    for (size_t i = 0; i < lists; ++i) {
      aicore::RequireWithin("a list's length", arguments.lengths[i], 0, kMostMerged);
      if (arguments.lengths[i] > 0) sources.push_back(arguments.lists[i]);
      total += arguments.lengths[i];
    }
    Mover mover(core, {&dst, 1}, sources);
    for (int64_t repeat = 0; repeat < arguments.repeats; ++repeat)
      core.state().last_merge = MergeOnce(core, mover, dst, arguments, lists, repeat * total);
    mover.Commit(aicore::Computed::Work::kCompare);
  });
}

MrgSortResult GetMrgSortResult(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [](Core& core) { return core.state().last_merge; });
}

}  // namespace foothill::isa
