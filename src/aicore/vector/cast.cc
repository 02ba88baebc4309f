// Cast, and the instructions that end in one.
#include "aicore/vector/walk.h"
#include "base/bytes.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Computed;
using aicore::Core;
using aicore::Input;
using aicore::kFloatElement;
using aicore::Run;
using aicore::Walk;

void RequireRounding(Rounding rounding) {
  aicore::RequireWithin("the rounding mode", static_cast<int64_t>(rounding), 0,
                        static_cast<int64_t>(Rounding::kOdd));
}

void RequireCastable(Element to, Element from) {
  for (const Element element : {to, from})
    aicore::RequireType(aicore::IsFloat(element) || aicore::IsInteger(element), element);
}

void ConvertScaled(Rounding rounding, float scale, Element to, uint8_t* out, Input in,
                   int64_t count) {
  std::vector<uint8_t> wide(static_cast<size_t>(4 * count));
  const Input floats{wide.data(), kFloatElement};
  aicore::Convert(Rounding::kNone, kFloatElement, wide.data(), in, count);
  aicore::Compute(Op::kMul, kFloatElement, wide.data(), floats,
                  {reinterpret_cast<const uint8_t*>(&scale), kFloatElement, /*is_scalar=*/true},
                  count);
  aicore::Convert(rounding, to, out, floats, count);
}

// Casts between half and int4, by way of int8.
void CastNibbles(Core& core, Rounding rounding, const Local& dst, const Local& src,
                 const Lanes& lanes) {
  constexpr Element kInt8 = {Type::kInt8, 1};
  const bool packs = dst.element.type == Type::kInt4;
  const Element wide = packs ? src.element : dst.element;
  if (wide.type != Type::kHalf)
    aicore::Stop(Kind::kUnsupportedType, "converts int4 only to and from half");
  if (lanes.form != Lanes::Form::kCount)
    aicore::Stop(Kind::kNotSupported, "takes int4 only in the count form here");
  const auto count = static_cast<int64_t>(lanes.low);
  aicore::RequireWithin("the count", count, 0, aicore::kMostElements);
  if (count % 2 != 0)
    aicore::Stop(Kind::kBadArgument, "needs an even count for int4, not {}", count);
  if (count == 0) return;
  core.local().Use(dst, Access::kWrite);
  core.local().Use(src, Access::kRead);
  const uint8_t* in = core.local().Touch(src, 0, packs ? 2 * count : count / 2, Access::kRead);
  uint8_t* out = core.local().Touch(dst, 0, packs ? count / 2 : 2 * count, Access::kWrite);
  std::vector<int8_t> values(static_cast<size_t>(count));
  auto* bytes = reinterpret_cast<uint8_t*>(values.data());
  if (packs) {
    aicore::Convert(rounding, kInt8, bytes, {in, wide}, count);
    const auto nibble = [&](int64_t i) { return std::clamp<int>(values[i], -8, 7) & 15; };
    for (int64_t i = 0; i < count; i += 2) out[i / 2] = nibble(i) | nibble(i + 1) << 4;
  } else {
    for (int64_t i = 0; i < count; ++i) values[i] = ((in[i / 2] >> i % 2 * 4 & 15) ^ 8) - 8;
    aicore::Convert(rounding, wide, out, {bytes, kInt8}, count);
  }
  const aicore::Track source{src.address, packs ? 16 : 4};
  core.events().Announce(aicore::Flowed{{dst.address, packs ? 4 : 16}, {&source, 1}, count});
  core.events().Announce(
      Computed{Computed::Work::kCast, wide, count, RoundUp(count, aicore::kRepeatBytes / 2)});
}

}  // namespace

void SetDeqScale(const Call& call, float scale) {
  Core::Execute(call, Pipe::kScalar, [&](Core& core) { core.state().cast_scale = scale; });
}

void Cast(const Call& call, Rounding rounding, const Operand& dst, const Operand& src,
          const Lanes& lanes) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const Element to = dst.local.element;
    const Element from = src.local.element;
    RequireRounding(rounding);
    if (to.type == Type::kInt4 || from.type == Type::kInt4) {
      CastNibbles(core, rounding, dst.local, src.local, lanes);
      return core.events().Announce(aicore::Converted{to, from, rounding});
    }
    RequireCastable(to, from);
    core.events().Announce(aicore::Converted{to, from, rounding});
    const float scale =
        to.type == Type::kHalf && from.type == Type::kInt32 ? core.state().cast_scale : 1;
    const Walk walk(core, lanes, {&dst, &src});
    MapLanes(core, walk, dst, src, {}, [&](const Run& run, uint8_t* out, Input x, Input /*none*/) {
      AnnounceFlow(core, walk, run, dst, {&src});
      scale == 1 ? aicore::Convert(rounding, to, out, x, run.count)
                 : ConvertScaled(rounding, scale, to, out, x, run.count);
    });
    walk.Announce(Computed::Work::kCast, to.type == Type::kBfloat16 ? to : from);
  });
}

void VectorThenCast(const Call& call, Op op, const Operand& dst, const Operand& a, const Operand& b,
                    const Lanes& lanes) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    const Element from = a.local.element;
    RequireCastable(dst.local.element, from);
    const Walk walk(core, lanes, {&dst, &a, &b});
    MapLanes(core, walk, dst, a, b, [&](const Run& run, uint8_t* out, Input x, Input y) {
      AnnounceFlow(core, walk, run, dst, {&a, &b});
      std::vector<uint8_t> results(static_cast<size_t>(run.count * from.bytes));
      aicore::Compute(op, from, results.data(), x, y, run.count);
      aicore::Convert(Rounding::kNone, dst.local.element, out, {results.data(), from}, run.count);
    });
    walk.Announce(Computed::Work::kArithmetic, from);
  });
}

uint64_t ScalarCast(const Call& call, Rounding rounding, Element to, Element from, uint64_t value) {
  return Core::Execute(call, Pipe::kScalar, [&](Core& /*core*/) {
    RequireRounding(rounding);
    RequireCastable(to, from);
    uint64_t result = 0;
    aicore::Convert(rounding, to, reinterpret_cast<uint8_t*>(&result),
                    {reinterpret_cast<const uint8_t*>(&value), from, /*is_scalar=*/true}, 1);
    return result;
  });
}

}  // namespace foothill::isa
