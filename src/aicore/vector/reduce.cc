// Reductions, of all the lanes or of each repeat, data block or pair.
#include <cmath>

#include "aicore/vector/float_rows.h"
#include "aicore/vector/walk.h"
#include "base/bytes.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;
using aicore::kFloatElement;
using aicore::Run;
using Result = Reduction::Result;
using Scope = Reduction::Scope;

uint8_t* BytesOf(float* values) { return reinterpret_cast<uint8_t*>(values); }

uint64_t NarrowedBits(float value, Element element) {
  uint64_t bits = 0;
  aicore::Convert(Rounding::kNone, element, reinterpret_cast<uint8_t*>(&bits),
                  {BytesOf(&value), kFloatElement}, 1);
  return bits;
}

// The active lanes of one result.
struct Group {
  int64_t number = 0;
  std::vector<Run> runs{};
  std::vector<ByteRange> sources{};
};

// Returns the index of the first of the greatest or least values, or of the first NaN.
int64_t IndexOfExtreme(const std::vector<float>& values, const Group& group, Op op) {
  int64_t best = group.runs[0].index;
  for (const Run& run : group.runs) {
    for (int64_t i = run.index; i < run.index + run.count && !std::isnan(values[best]); ++i) {
      if (op == Op::kMax ? !(values[i] <= values[best]) : !(values[i] >= values[best])) best = i;
    }
  }
  return best;
}

// Reads every active lane into `values`, at its index.
std::vector<Group> ReadGroups(const aicore::Walk& walk, const Operand& src, int64_t width,
                              std::vector<float>& values) {
  const int64_t bytes = src.local.element.bytes;
  std::vector<Group> groups;
  walk.ForEachRun(/*by_repeat=*/false, [&](const Run& run) {
    const aicore::Input input = walk.Read(src, run);
    values.resize(static_cast<size_t>(run.index + run.count),
                  -0.0F);  // which leaves any sum as it is
    aicore::Convert(Rounding::kNone, kFloatElement, BytesOf(&values[run.index]), input, run.count);
    for (int64_t done = 0; done < run.count;) {
      const int64_t index = run.index + done;
      const int64_t count = std::min(run.count - done, width - index % width);
      if (groups.empty() || groups.back().number != index / width)
        groups.push_back({index / width});
      const int64_t address = walk.TrackOf(src, run).address + done * bytes;
      groups.back().runs.push_back({.index = index, .count = count});
      groups.back().sources.push_back({address, address + count * bytes});
      done += count;
    }
  });
  return groups;
}

int64_t WidthOf(Scope scope, const aicore::Walk& walk) {
  if (scope == Scope::kAll) return walk.end();
  return scope == Scope::kRepeat  ? walk.lanes_per_repeat()
         : scope == Scope::kBlock ? walk.lanes_per_repeat() / 8
                                  : 2;
}

}  // namespace

void Reduce(const Call& call, const Reduction& reduction, const Local& dst, const Operand& src,
            const Local* scratch, const Lanes& lanes) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const Element element = src.local.element;
    aicore::RequireFloats(element);
    aicore::RequireWithin("the destination's stride", reduction.repeat_stride, 0, UINT16_MAX);
    const aicore::Walk walk(core, lanes, {&src});
    if (walk.empty()) return;
    core.local().Use(src.local, Access::kRead);
    if (scratch != nullptr) core.local().UseScratch(*scratch);
    const int64_t width = WidthOf(reduction.scope, walk);
    std::vector<float> values;
    const std::vector<Group> groups = ReadGroups(walk, src, width, values);
    if (reduction.op == Op::kAdd) aicore::SumPairwise(values, width, element);

    const bool pairs =
        reduction.result == Result::kValueIndex || reduction.result == Result::kIndexValue;
    const bool index_first =
        reduction.result == Result::kIndexValue || reduction.result == Result::kIndex;
    const int64_t result_bytes = (pairs ? 2 : 1) * element.bytes;
    const int64_t per_repeat = std::max<int64_t>(walk.lanes_per_repeat() / width, 1);
    Group winners;
    for (const Group& group : groups) {
      const int64_t chosen =
          reduction.op == Op::kAdd ? group.number : IndexOfExtreme(values, group, reduction.op);
      const uint64_t value = NarrowedBits(values[chosen], element);
      const uint64_t index =
          static_cast<uint64_t>(chosen % width) & ((uint64_t{1} << 8 * element.bytes) - 1);
      const uint64_t both =
          index_first ? index | value << 8 * element.bytes : value | index << 8 * element.bytes;
      const int64_t offset = (group.number / per_repeat * reduction.repeat_stride * per_repeat +
                              group.number % per_repeat) *
                             result_bytes;
      std::memcpy(core.local().Touch(dst, offset, result_bytes, Access::kWrite), &both,
                  static_cast<size_t>(result_bytes));
      core.events().Announce(aicore::Folded{
          {dst.address + offset, dst.address + offset + result_bytes}, group.sources});
      if (reduction.op == Op::kAdd) core.state().last_sum = value;
      winners.runs.push_back({.index = chosen, .count = 1});
    }
    if (reduction.op != Op::kAdd) {
      const int64_t best = IndexOfExtreme(values, winners, reduction.op);
      core.state().last_extreme = {NarrowedBits(values[best], element),
                                   static_cast<uint64_t>(best)};
    }
    walk.Announce(aicore::Computed::Work::kReduce, element);
  });
}

void ReduceXorSum(const Call& call, const Local& dst, const Local& a, const Local& b,
                  int64_t count) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    aicore::RequireType(dst.element.type == Type::kInt16, dst.element);
    aicore::RequireWithin("the count", count, 1, aicore::kMostElements);
    core.local().Use(dst, Access::kWrite);
    core.local().Use(a, Access::kRead);
    core.local().Use(b, Access::kRead);
    const uint8_t* x = core.local().Touch(a, 0, 2 * count, Access::kRead);
    const uint8_t* y = core.local().Touch(b, 0, 2 * count, Access::kRead);
    uint16_t sum = 0;
    for (int64_t at = 0; at < 2 * count; at += 2)
      sum += LoadAs<uint16_t>(x + at) ^ LoadAs<uint16_t>(y + at);
    StoreAs(sum, core.local().Touch(dst, 0, 2, Access::kWrite));
    const ByteRange sources[] = {{a.address, a.address + 2 * count},
                                 {b.address, b.address + 2 * count}};
    core.events().Announce(aicore::Folded{{dst.address, dst.address + 2}, sources});
    core.events().Announce(aicore::Computed{aicore::Computed::Work::kReduce, dst.element, count,
                                            RoundUp(count, aicore::kRepeatBytes / 2)});
  });
}

Extreme GetReduceMaxMinCount(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [](Core& core) { return core.state().last_extreme; });
}

uint64_t GetAccVal(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [](Core& core) { return core.state().last_sum; });
}

}  // namespace foothill::isa
