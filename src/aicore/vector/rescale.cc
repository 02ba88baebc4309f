// The arithmetic behind AscendQuant, AscendDequant and AscendAntiQuant.
#include "aicore/vector/float_rows.h"
#include "aicore/vector/lanes.h"
#include "ascendc/kernel/isa_cube.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;

// Returns `count` floats, and adds where they lie to the sources. A word of 64 bits has a float in
// its lower half.
std::vector<float> ReadAsFloats(Core& core, const Local& tensor, int64_t first, int64_t count,
                                std::vector<aicore::Track>& sources) {
  const int64_t bytes = tensor.element.bytes;
  const uint8_t* from = core.local().Touch(tensor, first * bytes, count * bytes, Access::kRead);
  std::vector<float> values(static_cast<size_t>(count));
  if (bytes == 8) {
    for (int64_t i = 0; i < count; ++i) values[i] = LoadAs<float>(from + 8 * i);
  } else {
    aicore::Convert(Rounding::kNone, aicore::kFloatElement,
                    reinterpret_cast<uint8_t*>(values.data()), {from, tensor.element}, count);
  }
  sources.push_back({tensor.address + first * bytes, 8 * bytes});
  return values;
}

// A term with no tensor has a float for its scalar. A tensor's row is used again if it is short.
std::vector<float> TermOfRow(Core& core, const Operand& term, const Rescaling& how,
                             const Matrix& src, int64_t row) {
  std::vector<float> values(static_cast<size_t>(src.columns), LoadAs<float>(&term.scalar));
  if (term.kind != Operand::Kind::kTensor) return values;
  const int64_t group = how.group != 0 ? how.group : how.by_rows ? src.columns : src.rows;
  const int64_t count = how.by_rows ? DivideUp(src.columns, group) : src.columns;
  std::vector<aicore::Track> unused;
  const std::vector<float> given =
      ReadAsFloats(core, term.local, (how.by_rows ? row : row / group) * count, count, unused);
  for (int64_t i = 0; i < src.columns; ++i) values[i] = given[how.by_rows ? i / group : i];
  return values;
}

}  // namespace

void Rescale(const Call& call, const Matrix& dst, const Matrix& src, const Rescaling& how) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    for (const int64_t size : {src.rows, src.columns, src.pitch, how.group})
      aicore::RequireWithin("a size", size, 0, core.local().capacity());
    for (const Element element : {dst.local.element, src.local.element})
      aicore::RequireType(aicore::IsFloat(element) || aicore::IsInteger(element), element);
    if (src.rows * src.columns == 0) return;
    core.local().Use(dst.local, Access::kWrite);
    core.local().Use(src.local, Access::kRead);
    for (const Operand* term : {&how.before, &how.scale, &how.after}) {
      if (term->kind == Operand::Kind::kTensor) core.local().Use(term->local, Access::kRead);
    }
    const int64_t bytes = dst.local.element.bytes;
    for (int64_t row = 0; row < src.rows; ++row) {
      std::vector<aicore::Track> sources;
      std::vector<float> values =
          ReadAsFloats(core, src.local, row * src.pitch, src.columns, sources);
      const std::vector<float> before = TermOfRow(core, how.before, how, src, row);
      const std::vector<float> scale = TermOfRow(core, how.scale, how, src, row);
      const std::vector<float> after = TermOfRow(core, how.after, how, src, row);
      for (size_t i = 0; i < values.size(); ++i)
        values[i] = (values[i] + before[i]) * scale[i] + after[i];
      const int64_t offset = row * dst.pitch * bytes;
      aicore::Convert(Rounding::kNone, dst.local.element,
                      core.local().Touch(dst.local, offset, src.columns * bytes, Access::kWrite),
                      {reinterpret_cast<const uint8_t*>(values.data()), aicore::kFloatElement},
                      src.columns);
      core.events().Announce(
          aicore::Flowed{{dst.local.address + offset, 8 * bytes}, sources, src.columns});
    }
    const int64_t lanes = src.rows * src.columns;
    core.events().Announce(aicore::Computed{aicore::Computed::Work::kArithmetic,
                                            aicore::kFloatElement, lanes,
                                            RoundUp(lanes, aicore::kRepeatBytes / 4)});
  });
}

}  // namespace foothill::isa
