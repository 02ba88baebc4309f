// Fixpipe: the way out of L0C.
#include <bit>
#include <cmath>
#include <cstring>

#include "aicore/core.h"
#include "aicore/cube/unit_flags.h"
#include "aicore/vector/lanes.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;
using aicore::kFloatElement;
using aicore::kFractalRows;

// deqScalar has a float's upper 19 bits in its own bits 13 to 31, and a signed offset of 9 bits
// from bit 37 on.
float ScaleIn(uint64_t word) {
  return std::bit_cast<float>(static_cast<uint32_t>(word) & ~0x1FFFU);
}
float OffsetIn(uint64_t word) { return static_cast<float>(static_cast<int64_t>(word << 18) >> 55); }

void CheckResultTypes(const Core& core, const Unloading& result) {
  const Element to = result.to.local.element;
  const Element from = result.from.element;
  aicore::RequireType(
      from.type == Type::kFloat || from.type == Type::kInt32 || from.type == Type::kHalf, from);
  aicore::RequireType(to.type == from.type || to.type == Type::kHalf || to.bytes == 1 ||
                          (to.type == Type::kBfloat16 && from.type == Type::kFloat),
                      to);
  aicore::RequireLane(to);
  const Type made = result.converts_to == Type::kOther ? from.type : result.converts_to;
  if (made == to.type || (made == Type::kInt8 && to.bytes == 1)) return;
  core.Report(Severity::kWarning,
              {Kind::kBadArgument,
               fmt::format("writes to a tensor of {}, but its quantPre makes {}",
                           aicore::NameOf(to), aicore::NameOf(Element{made})),
               {},
               "set quantPre to the conversion that the two types need, such as F322F16"});
}

void CheckResultShape(const Core& core, const Unloading& result) {
  const auto report = [&](std::string_view name, int64_t value) {
    core.Report(Severity::kError,
                {Kind::kAlignment,
                 fmt::format("has {} for {}; it must be a multiple of 16", value, name),
                 {},
                 "L0C holds whole fractals of 16 by 16, so round it up"});
  };
  if (result.from_band_rows % kFractalRows != 0) report("srcStride", result.from_band_rows);
  if (result.band_columns != 0 && !result.is_librarys &&
      result.columns % std::min(result.band_columns, kFractalRows) != 0)
    report("nSize, with a result in NZ", result.columns);
}

class ResultWriter {
 public:
  ResultWriter(Core& core, const Unloading& result, int64_t matrix)
      : core_(core),
        result_(result),
        element_(result.to.local.element),
        from_(matrix * result.from_matrix_step),
        to_(matrix * result.to_matrix_step),
        values_(static_cast<size_t>(result.rows * result.columns) * 4) {}

  void Run() {
    Gather();
    ConvertValues();
    const int64_t width = result_.band_columns == 0 ? result_.columns : result_.band_columns;
    for (int64_t column = 0; column < result_.columns; column += width) {
      for (int64_t row = 0; row < result_.rows; ++row) {
        const int64_t offset = result_.band_columns == 0 ? row * result_.to_step
                                                         : column / width * result_.to_step +
                                                               row * width * element_.bytes;
        Write(to_ + offset, row, column, std::min(width, result_.columns - column));
      }
    }
  }

 private:
  int64_t OffsetOf(int64_t row, int64_t column) const {
    return from_ + ((column / 16 * result_.from_band_rows + row) * 16 + column % 16) *
                       result_.from.element.bytes;
  }

  // Puts the values in rows.
  void Gather() {
    const int64_t bytes = result_.from.element.bytes;
    const bool is_sent = result_.to.is_global && !result_.is_librarys;
    for (int64_t column = 0; column < result_.columns; column += 16) {
      const int64_t width = std::min<int64_t>(16, result_.columns - column);
      const int64_t band_bytes = ((result_.rows - 1) * 16 + width) * bytes;
      const uint8_t* band =
          core_.local().Touch(result_.from, OffsetOf(0, column), band_bytes, Access::kRead);
      for (int64_t row = 0; row < result_.rows; ++row) {
        std::memcpy(&values_[(row * result_.columns + column) * bytes], band + row * 16 * bytes,
                    static_cast<size_t>(width * bytes));
        if (!is_sent || (width == 16 && row > 0)) continue;
        const int64_t first = result_.from.address + OffsetOf(row, column);
        core_.events().Announce(
            aicore::SentToGm{{first, first + (width == 16 ? band_bytes : width * bytes)}});
      }
    }
  }

  void ConvertValues() {
    const int64_t count = result_.rows * result_.columns;
    aicore::Input values{values_.data(), result_.from.element};
    if (result_.rectifies)
      aicore::Compute(Op::kRelu, values.element, values_.data(), values, {}, count);
    if (element_.type == values.element.type) return;
    std::vector<float> scaled;
    if (values.element.type == Type::kInt32 || element_.bytes == 1) {
      scaled.resize(static_cast<size_t>(count));
      auto* bytes = reinterpret_cast<uint8_t*>(scaled.data());
      aicore::Convert(Rounding::kNone, kFloatElement, bytes, values, count);
      for (float& value : scaled) {
        value *= ScaleIn(result_.scaling);
        if (element_.bytes == 1) value = std::nearbyint(value) + OffsetIn(result_.scaling);
      }
      values = {bytes, kFloatElement};
    }
    std::vector<uint8_t> narrow(static_cast<size_t>(count * element_.bytes));
    aicore::Convert(Rounding::kNone, element_, narrow.data(), values, count);
    values_ = std::move(narrow);
  }

  void Write(int64_t offset, int64_t row, int64_t column, int64_t count) {
    const uint8_t* values = &values_[(row * result_.columns + column) * element_.bytes];
    const int64_t bytes = count * element_.bytes;
    if (result_.to.is_global)
      return core_.SendToGm(aicore::Past(result_.to.global, offset), values, bytes);
    std::memcpy(core_.local().Touch(result_.to.local, offset, bytes, Access::kWrite), values,
                static_cast<size_t>(bytes));
    for (int64_t done = 0; done < count; done += 16) {
      const aicore::Track source{result_.from.address + OffsetOf(row, column + done),
                                 int64_t{8} * result_.from.element.bytes};
      core_.events().Announce(aicore::Flowed{
          {result_.to.local.address + offset + done * element_.bytes, int64_t{8} * element_.bytes},
          {&source, 1},
          std::min<int64_t>(16, count - done)});
    }
  }

  Core& core_;
  const Unloading& result_;
  const Element element_;
  const int64_t from_;
  const int64_t to_;
  std::vector<uint8_t> values_;
};

}  // namespace

void Fixpipe(const Call& call, const Unloading& result) {
  Core::Execute(call, Pipe::kFix, [&](Core& core) {
    aicore::RequireWithin("mSize", result.rows, 0, 8192);
    aicore::RequireWithin("nSize", result.columns, 0, 4095);
    if (result.matrices * result.rows * result.columns == 0) return;
    core.Require(aicore::Units::kCube);
    core.local().RequireIn(Space::kL0c, result.from, "its source");
    core.TakeRoute({result.from}, result.to);
    if (core.pipe() != Pipe::kFix)
      aicore::Stop(Kind::kPosition, "cannot write to the UB on {}", core.kernel().soc->name);
    CheckResultTypes(core, result);
    CheckResultShape(core, result);
    core.local().UseAnywhere(result.from, Access::kRead);
    if (!result.to.is_global) core.local().UseAnywhere(result.to.local, Access::kWrite);
    if (result.orders_mmad) aicore::AwaitOtherUnit(core);
    core.events().Announce(aicore::Copied{result.matrices * result.rows,
                                          result.columns * result.to.local.element.bytes, 0});
    for (int64_t matrix = 0; matrix < result.matrices; ++matrix)
      ResultWriter(core, result, matrix).Run();
    if (result.orders_mmad) aicore::SignalOtherUnit(core);
  });
}

}  // namespace foothill::isa
