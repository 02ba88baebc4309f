// Compare and Select. Their bits are consecutive, whatever the strides of the other operands.
#include "aicore/vector/walk.h"
#include "base/bytes.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;
using aicore::Input;
using aicore::Run;
using aicore::Track;
using aicore::Walk;

Input Skipping(Input input, int64_t lanes) {
  if (!input.is_scalar) input.data += lanes * input.element.bytes;
  return input;
}

// Calls body(done, count) on parts of a run that each start at bit 0 of a byte, or are one lane.
template <class Body>
void ForEachAlignedPart(int64_t first_bit, int64_t count, const Body& body) {
  int64_t done = 0;
  for (; done < count && (first_bit + done) % 8 != 0; ++done) body(done, int64_t{1});
  if (done < count) body(done, count - done);
}

size_t BytesFor(int64_t bits) { return static_cast<size_t>(DivideUp<int64_t>(bits, 8)); }

}  // namespace

void Compare(const Call& call, Comparison comparison, const Local& bits, const Operand& a,
             const Operand& b, const Lanes& lanes) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const Element element = a.local.element;
    aicore::RequireType(aicore::CanCompute(Op::kSub, element, element), element);
    aicore::RequireWithin("the mode", static_cast<int64_t>(comparison), 0,
                          static_cast<int64_t>(Comparison::kNotEqual));
    const Walk walk(core, lanes, {&a, &b});
    if (walk.empty()) return;
    core.events().Announce(aicore::Compared{comparison, element, lanes});
    const bool two_tensors = b.kind == Operand::Kind::kTensor;
    core.local().Use(bits, Access::kWrite);
    core.local().Use(a.local, Access::kRead);
    if (two_tensors) core.local().Use(b.local, Access::kRead);
    const auto bytes = static_cast<int64_t>(BytesFor(walk.end()));
    uint8_t* out = core.local().Touch(bits, 0, bytes, Access::kWrite);
    std::vector<uint8_t> results(static_cast<size_t>(bytes));
    core.events().Announce(aicore::Folded{{bits.address, bits.address + bytes}, {}});
    walk.ForEachRun(/*by_repeat=*/false, [&](const Run& run) {
      const Input x = walk.Read(a, run);
      const Input y = walk.Read(b, run);
      const Track sources[] = {walk.TrackOf(a, run), walk.TrackOf(b, run)};
      core.events().Announce(aicore::Flowed{
          {bits.address, /*lane_bits=*/1, run.index}, {sources, two_tensors ? 2U : 1U}, run.count});
      ForEachAlignedPart(run.index, run.count, [&](int64_t done, int64_t count) {
        const int64_t bit = run.index + done;
        uint8_t one = 0;
        aicore::CompareLanes(comparison, count == 1 ? &one : &results[bit / 8], Skipping(x, done),
                             Skipping(y, done), count);
        results[bit / 8] |= one << bit % 8;
      });
    });
    std::ranges::copy(results, out);
    walk.Announce(aicore::Computed::Work::kCompare, element);
  });
}

void Select(const Call& call, const Operand& dst, const Local& bits, bool bits_repeat,
            const Operand& a, const Operand& b, const Lanes& lanes) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const Walk walk(core, lanes, {&dst, &a, &b});
    if (walk.empty()) return;
    core.events().Announce(aicore::Selected{bits_repeat});
    const int64_t period = bits_repeat ? std::min(walk.end(), walk.lanes_per_repeat()) : walk.end();
    core.local().Use(bits, Access::kRead);
    const uint8_t* given =
        core.local().Touch(bits, 0, static_cast<int64_t>(BytesFor(period)), Access::kRead);
    const std::vector<uint8_t> choice(given,
                                      given + BytesFor(period));  // dst may lie on top of them
    MapLanes(core, walk, dst, a, b, [&](const Run& whole, uint8_t* out, Input x, Input y) {
      for (int64_t start = 0; start < whole.count; start += period) {
        const Run run{whole.repeat, whole.lane, whole.index + start,
                      std::min(period, whole.count - start)};
        const int64_t first_bit = run.index % period;
        Track sources[] = {
            {bits.address, /*lane_bits=*/1, first_bit}, walk.TrackOf(a, run), walk.TrackOf(b, run)};
        for (size_t i = 1; i < 3; ++i)
          sources[i] = {
              sources[i].address, sources[i].lane_bits, 0, choice.data(), first_bit, i == 1};
        core.events().Announce(
            aicore::Flowed{walk.TrackOf(dst, run), {sources, y.is_scalar ? 2U : 3U}, run.count});
        ForEachAlignedPart(first_bit, run.count, [&](int64_t done, int64_t count) {
          const int64_t bit = first_bit + done;
          const auto one = static_cast<uint8_t>(choice[bit / 8] >> bit % 8);
          aicore::SelectLanes(count == 1 ? &one : &choice[bit / 8],
                              out + (start + done) * x.element.bytes, Skipping(x, start + done),
                              Skipping(y, start + done), count);
        });
      }
    });
    walk.Announce(aicore::Computed::Work::kCompare, dst.local.element);
  });
}

}  // namespace foothill::isa
