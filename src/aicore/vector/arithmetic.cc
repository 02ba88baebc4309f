// The mask, and elementwise arithmetic.
#include "aicore/vector/walk.h"

namespace foothill::isa {
namespace {

using aicore::Computed;
using aicore::Core;
using aicore::Input;
using aicore::Run;
using aicore::Walk;

Input InputOf(const uint64_t& bits, Element element) {
  return {reinterpret_cast<const uint8_t*>(&bits), element, /*is_scalar=*/true};
}

// Where one source's bit decides the result, the other's does not count.
void AnnounceMaskedFlow(Core& core, const Walk& walk, const Run& run, Op op, const Operand& dst,
                        const Operand& a, Input x, const Operand& b, Input y) {
  const aicore::Track sources[] = {{.address = walk.TrackOf(a, run).address,
                                    .lane_bits = 1,
                                    .choice = y.data,
                                    .chosen = op == Op::kAnd},
                                   {.address = walk.TrackOf(b, run).address,
                                    .lane_bits = 1,
                                    .choice = x.data,
                                    .chosen = op == Op::kAnd}};
  core.events().Announce(aicore::Flowed{
      {walk.TrackOf(dst, run).address, /*lane_bits=*/1}, sources, 8 * run.count * x.element.bytes});
}

// Writes first + index * step, for the indices of one run. 16-bit floats are worked out as floats.
void WriteProgression(Element element, uint8_t* out, uint64_t first, uint64_t step,
                      const Run& run) {
  const Element working = aicore::IsFloat(element) ? aicore::kFloatElement : element;
  for (uint64_t* scalar : {&first, &step}) {
    const uint64_t given = *scalar;
    aicore::Convert(Rounding::kNone, working, reinterpret_cast<uint8_t*>(scalar),
                    {reinterpret_cast<const uint8_t*>(&given), element}, 1);
  }
  std::vector<int32_t> indices(static_cast<size_t>(run.count));
  for (size_t i = 0; i < indices.size(); ++i) indices[i] = static_cast<int32_t>(run.index + i);
  std::vector<uint8_t> values(indices.size() * working.bytes);
  const Input all{values.data(), working};
  aicore::Convert(Rounding::kNone, working, values.data(),
                  {reinterpret_cast<const uint8_t*>(indices.data()), {Type::kInt32, 4}}, run.count);
  aicore::Compute(Op::kMul, working, values.data(), all, InputOf(step, working), run.count);
  aicore::Compute(Op::kAdd, working, values.data(), all, InputOf(first, working), run.count);
  aicore::Convert(Rounding::kNone, element, out, all, run.count);
}

}  // namespace

void SetVectorMask(const Call& call, const Lanes& lanes) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) { core.state().mask = lanes; });
}

void SetMaskCounts(const Call& call, bool counts) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) { core.state().mask_counts = counts; });
}

void Vector(const Call& call, Op op, const Operand& dst, const Operand& a, const Operand& b,
            const Lanes& lanes) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const Element element = a.local.element;
    aicore::RequireType(aicore::CanCompute(op, dst.local.element, element), element);
    const Walk walk(core, lanes, {&dst, &a, &b});
    MapLanes(core, walk, dst, a, b, [&](const Run& run, uint8_t* out, Input x, Input y) {
      if (op == Op::kAnd || op == Op::kOr) {
        AnnounceMaskedFlow(core, walk, run, op, dst, a, x, b, y);
      } else {
        AnnounceFlow(core, walk, run, dst, {&a, &b, aicore::ReadsDestination(op) ? &dst : nullptr},
                     aicore::IsBitwise(op));
      }
      aicore::Compute(op, dst.local.element, out, x, y, run.count);
    });
    walk.Announce(aicore::IsBitwise(op) ? Computed::Work::kMove : Computed::Work::kArithmetic,
                  element);
  });
}

void Gate(const Call& call, Op op, const Operand& dst, const Operand& value, const Operand& gate,
          float parameter, const Lanes& lanes) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    using aicore::kFloatElement;
    const Element element = dst.local.element;
    aicore::RequireType(aicore::IsFloat(element), element);
    const Walk walk(core, lanes, {&dst, &value, &gate});
    MapLanes(core, walk, dst, value, gate, [&](const Run& run, uint8_t* out, Input x, Input y) {
      AnnounceFlow(core, walk, run, dst, {&value, &gate});
      std::vector<uint8_t> wide(static_cast<size_t>(4 * run.count));
      const Input result{wide.data(), kFloatElement};
      aicore::Compute(
          op, kFloatElement, wide.data(), y,
          {reinterpret_cast<const uint8_t*>(&parameter), kFloatElement, /*is_scalar=*/true},
          run.count);
      aicore::Compute(Op::kMul, element, out, x, result, run.count);
    });
    walk.Announce(Computed::Work::kArithmetic, element);
  });
}

void ArithProgression(const Call& call, const Operand& dst, uint64_t first, uint64_t step,
                      const Lanes& lanes) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const Element element = dst.local.element;
    aicore::RequireType(aicore::CanCompute(Op::kAdd, element, element), element);
    const Walk walk(core, lanes, {&dst});
    MapLanes(core, walk, dst, {}, {},
             [&](const Run& run, uint8_t* out, Input /*none*/, Input /*none*/) {
               AnnounceFlow(core, walk, run, dst, {});
               WriteProgression(element, out, first, step, run);
             });
    walk.Announce(Computed::Work::kArithmetic, element);
  });
}

}  // namespace foothill::isa
