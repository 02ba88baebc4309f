#include "aicore/vector/float_rows.h"

#include "aicore/vector/lanes.h"
#include "base/bytes.h"

namespace foothill::aicore {

void RequireFloats(isa::Element element) {
  if (!IsFloat(element))
    Stop(Kind::kNotSupported, "works only on floats here, not on {}", NameOf(element));
}

bool UseMatrix(Core& core, const isa::Matrix& matrix) {
  const isa::Local& first = matrix.local;
  RequireFloats(first.element);
  if (matrix.rows == 0) return false;
  RequireWithin("the number of rows", matrix.rows, 0, kMostElements);
  RequireWithin("a row's length", matrix.columns, 1, matrix.pitch);
  core.local().Use(first, Access::kRead);
  if (matrix.padded && matrix.rows > 1 && first.address % kBlockBytes == 0)
    core.local().Use(
        {first.address + matrix.pitch * first.element.bytes, first.buffer, first.element},
        Access::kRead);
  return true;
}

void AnnounceWork(Core& core, const isa::Matrix& matrix) {
  const isa::Element element = matrix.local.element;
  core.events().Announce(
      Computed{Computed::Work::kReduce, element, matrix.rows * matrix.columns,
               matrix.rows * RoundUp(matrix.columns, kRepeatBytes / element.bytes)});
}

FloatRow ReadFloats(Core& core, const isa::Local& tensor, int64_t first, int64_t count) {
  const int64_t bytes = tensor.element.bytes;
  const uint8_t* from = core.local().Touch(tensor, first * bytes, count * bytes, Access::kRead);
  const int64_t address = tensor.address + first * bytes;
  FloatRow row{std::vector<float>(static_cast<size_t>(count)), {address, address + count * bytes}};
  Convert(isa::Rounding::kNone, kFloatElement, reinterpret_cast<uint8_t*>(row.values.data()),
          {from, tensor.element}, count);
  return row;
}

void WriteFloats(Core& core, const isa::Local& tensor, int64_t first, std::span<const float> values,
                 std::span<const ByteRange> sources) {
  if (values.empty()) return;
  const int64_t offset = first * tensor.element.bytes;
  const int64_t bytes = std::ssize(values) * tensor.element.bytes;
  Convert(isa::Rounding::kNone, tensor.element,
          core.local().Touch(tensor, offset, bytes, Access::kWrite),
          {reinterpret_cast<const uint8_t*>(values.data()), kFloatElement}, std::ssize(values));
  core.events().Announce(
      Folded{{tensor.address + offset, tensor.address + offset + bytes}, sources});
}

void RoundTo(isa::Element element, std::span<float> values) {
  if (element.bytes != 2) return;
  auto* wide = reinterpret_cast<uint8_t*>(values.data());
  std::vector<uint8_t> narrow(2 * values.size());
  Convert(isa::Rounding::kRint, element, narrow.data(), {wide, kFloatElement}, std::ssize(values));
  Convert(isa::Rounding::kNone, kFloatElement, wide, {narrow.data(), element}, std::ssize(values));
}

void SumPairwise(std::vector<float>& values, int64_t width, isa::Element element) {
  for (int64_t folded = 1; folded < width; folded *= 2) {
    if (values.size() % 2 != 0) values.push_back(-0.0F);
    const size_t half = values.size() / 2;
    for (size_t i = 0; i < half; ++i) values[i] = values[2 * i] + values[2 * i + 1];
    values.resize(half);
    RoundTo(element, values);
  }
}

}  // namespace foothill::aicore
