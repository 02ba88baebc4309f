// Reductions, of all the lanes or of each repeat, block or pair.
#include <cmath>

#include "aicore/walk.h"
#include "base/bytes.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;
using aicore::Run;
using Result = Reduction::Result;
using Scope = Reduction::Scope;

constexpr Element kFloat = {Type::kFloat, 4};

uint8_t* BytesOf(float* values) { return reinterpret_cast<uint8_t*>(values); }

// The active lanes of one result.
struct Group {
  int64_t number = 0;
  std::vector<Run> runs{};
  std::vector<ByteRange> sources{};
};

// Adds neighbours, rounding to the element type, until each `width` values have become one.
void SumPairwise(std::vector<float>& values, int64_t width, Element element) {
  std::vector<uint8_t> rounded(element.bytes == 2 ? values.size() + 2 : 0);
  for (int64_t folded = 1; folded < width; folded *= 2) {
    if (values.size() % 2 != 0) values.push_back(-0.0F);
    const size_t half = values.size() / 2;
    for (size_t i = 0; i < half; ++i) values[i] = values[2 * i] + values[2 * i + 1];
    values.resize(half);
    if (element.bytes != 2) continue;
    aicore::Convert(Rounding::kRint, element, rounded.data(), {BytesOf(values.data()), kFloat},
                    std::ssize(values));
    aicore::Convert(Rounding::kNone, kFloat, BytesOf(values.data()), {rounded.data(), element},
                    std::ssize(values));
  }
}

// The first of the greatest or least values, or the first NaN.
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
  walk.ForEachRun(false, [&](const Run& run) {
    const aicore::Input input = walk.Read(src, run);
    values.resize(static_cast<size_t>(run.index + run.count),
                  -0.0F);  // which leaves any sum as it is
    aicore::Convert(Rounding::kNone, kFloat, BytesOf(&values[run.index]), input, run.count);
    for (int64_t done = 0; done < run.count;) {
      const int64_t index = run.index + done;
      const int64_t count = std::min(run.count - done, width - index % width);
      if (groups.empty() || groups.back().number != index / width)
        groups.push_back({index / width});
      const int64_t address = walk.TrackOf(src, run).address + done * bytes;
      groups.back().runs.push_back({0, 0, index, count});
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
    if (!aicore::IsFloat(element))
      aicore::Stop(Kind::kNotSupported, "works only on floats here, not on {}",
                   aicore::NameOf(element));
    aicore::RequireWithin("the destination's stride", reduction.repeat_stride, 0, UINT16_MAX);
    const aicore::Walk walk(core, lanes, {&src});
    if (walk.empty()) return;
    core.ub().Use(src.local, Access::kRead);
    if (scratch != nullptr) core.ub().Use(*scratch, Access::kWrite);
    const int64_t width = WidthOf(reduction.scope, walk);
    std::vector<float> values;
    const std::vector<Group> groups = ReadGroups(walk, src, width, values);
    if (reduction.op == Op::kAdd) SumPairwise(values, width, element);

    const bool pairs =
        reduction.result == Result::kValueIndex || reduction.result == Result::kIndexValue;
    const bool index_first =
        reduction.result == Result::kIndexValue || reduction.result == Result::kIndex;
    const int64_t result_bytes = (pairs ? 2 : 1) * element.bytes;
    const int64_t per_repeat = std::max<int64_t>(walk.lanes_per_repeat() / width, 1);
    for (const Group& group : groups) {
      const int64_t chosen =
          reduction.op == Op::kAdd ? group.number : IndexOfExtreme(values, group, reduction.op);
      uint64_t value = 0;
      aicore::Convert(Rounding::kNone, element, reinterpret_cast<uint8_t*>(&value),
                      {BytesOf(&values[chosen]), kFloat}, 1);
      const uint64_t index =
          static_cast<uint64_t>(chosen % width) & ((uint64_t{1} << 8 * element.bytes) - 1);
      const uint64_t both =
          index_first ? index | value << 8 * element.bytes : value | index << 8 * element.bytes;
      const int64_t offset = (group.number / per_repeat * reduction.repeat_stride * per_repeat +
                              group.number % per_repeat) *
                             result_bytes;
      std::memcpy(core.ub().Touch(dst, offset, result_bytes, Access::kWrite), &both,
                  static_cast<size_t>(result_bytes));
      core.events().Announce(aicore::Folded{
          {dst.address + offset, dst.address + offset + result_bytes}, group.sources});
      if (reduction.op == Op::kAdd) core.state().last_sum = value;
    }
    walk.Announce(aicore::Computed::Work::kReduce, element);
  });
}

uint64_t LastSum(const Call& call) {
  return Core::Execute(call, Pipe::kScalar, [](Core& core) { return core.state().last_sum; });
}

}  // namespace foothill::isa
