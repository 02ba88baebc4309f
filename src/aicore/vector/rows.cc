// Sums and other summaries of a matrix's rows or columns, and running sums.
#include "aicore/vector/float_rows.h"
#include "aicore/vector/lanes.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;
using aicore::FloatRow;
using aicore::kFloatElement;

float SummaryOf(std::vector<float> values, Summary summary, Element element) {
  const int64_t count = std::ssize(values);
  if (summary <= Summary::kMeanInFloat) {
    aicore::SumPairwise(values, count, summary == Summary::kMeanInFloat ? kFloatElement : element);
    return summary == Summary::kSum ? values[0] : values[0] / static_cast<float>(count);
  }
  const Op op = summary == Summary::kProduct ? Op::kMul
                : summary == Summary::kMax   ? Op::kMax
                                             : Op::kMin;
  auto* bytes = reinterpret_cast<uint8_t*>(values.data());
  for (int64_t left = count; left > 1; left -= left / 2) {
    aicore::Compute(op, kFloatElement, bytes, {bytes, kFloatElement},
                    {bytes + 4 * (left - left / 2), kFloatElement}, left / 2);
  }
  return values[0];
}

// The bytes of one element of a row.
ByteRange PlaceOf(const FloatRow& row, int64_t column, Element element) {
  const int64_t address = row.place.begin + column * element.bytes;
  return {address, address + element.bytes};
}

void SummarizeColumns(Core& core, Summary summary, const Local& dst, const Matrix& src) {
  std::vector<FloatRow> rows;
  for (int64_t row = 0; row < src.rows;
       ++row)  // NOLINT(performance-inefficient-vector-operation): the count is unchecked
    rows.push_back(aicore::ReadFloats(core, src.local, row * src.pitch, src.columns));
  std::vector<float> values(rows.size());
  std::vector<ByteRange> sources(rows.size());
  for (int64_t column = 0; column < src.columns; ++column) {
    for (size_t row = 0; row < rows.size(); ++row) {
      values[row] = rows[row].values[column];
      sources[row] = PlaceOf(rows[row], column, dst.element);
    }
    const float result = SummaryOf(values, summary, dst.element);
    aicore::WriteFloats(core, dst, column, {&result, 1}, sources);
  }
}

}  // namespace

void Summarize(const Call& call, Summary summary, Along along, const Local& dst,
               const Matrix& src) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    if (!aicore::UseMatrix(core, src)) return;
    // A row's results need not start on a data block, like those of the instruction that they are
    // built on.
    if (along == Along::kColumns) {
      core.local().Use(dst, Access::kWrite);
      SummarizeColumns(core, summary, dst, src);
    }
    for (int64_t i = 0; along == Along::kRows && i < src.rows; ++i) {
      const FloatRow row = aicore::ReadFloats(core, src.local, i * src.pitch, src.columns);
      const float result = SummaryOf(row.values, summary, dst.element);
      aicore::WriteFloats(core, dst, i, {&result, 1}, {&row.place, 1});
    }
    aicore::AnnounceWork(core, src);
  });
}

// The sums are kept as floats, and only what is written is rounded.
void CumSum(const Call& call, Along along, const Local& dst, const Local* last_row,
            const Matrix& src) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    if (!aicore::UseMatrix(core, src)) return;
    core.local().Use(dst, Access::kWrite);
    if (last_row != nullptr) core.local().Use(*last_row, Access::kWrite);
    const int64_t bytes = dst.element.bytes;
    const int64_t back = along == Along::kRows ? 1 : src.pitch;  // to the sum before, in elements
    std::vector<float> sums;
    for (int64_t i = 0; i < src.rows; ++i) {
      const FloatRow row = aicore::ReadFloats(core, src.local, i * src.pitch, src.columns);
      sums.resize(row.values.size());
      for (int64_t j = 0; j < src.columns; ++j) {
        const int64_t at = i * src.pitch + j;
        const bool starts = (along == Along::kRows ? j : i) == 0;
        sums[j] = row.values[j] + (starts ? -0.0F : sums[along == Along::kRows ? j - 1 : j]);
        const int64_t before = dst.address + (at - back) * bytes;
        const ByteRange sources[] = {PlaceOf(row, j, dst.element), {before, before + bytes}};
        aicore::WriteFloats(core, dst, at, {&sums[j], 1}, {sources, starts ? 1U : 2U});
        if (last_row == nullptr || i + 1 < src.rows) continue;
        const ByteRange written{dst.address + at * bytes, dst.address + (at + 1) * bytes};
        aicore::WriteFloats(core, *last_row, j, {&sums[j], 1}, {&written, 1});
      }
    }
    aicore::AnnounceWork(core, src);
  });
}

}  // namespace foothill::isa
