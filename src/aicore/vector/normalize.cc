// Softmax and the norms. Each row is worked out in double, and then rounded.
#include <algorithm>
#include <cmath>

#include "aicore/vector/float_rows.h"

namespace foothill::isa {
namespace {

using aicore::Access;
using aicore::Core;
using aicore::FloatRow;

// Null tensors are skipped.
void UseFloats(Core& core, std::initializer_list<const Local*> tensors, Access access) {
  for (const Local* tensor : tensors) {
    if (tensor == nullptr) continue;
    aicore::RequireFloats(tensor->element);
    core.local().Use(*tensor, access);
  }
}

void WritePadded(Core& core, const Local& dst, const Matrix& shape, int64_t row,
                 std::span<const float> values, std::span<const ByteRange> sources) {
  const int64_t first = row * shape.pitch;
  core.local().Check(dst, first * dst.element.bytes, shape.pitch * dst.element.bytes,
                     Access::kWrite);
  aicore::WriteFloats(core, dst, first, values, sources);
  aicore::WriteFloats(core, dst, first + shape.columns,
                      std::vector<float>(static_cast<size_t>(shape.pitch - shape.columns)), {});
}

void WriteCopies(Core& core, const Local* tensor, int64_t row, int64_t copies, double value,
                 const ByteRange& source) {
  if (tensor == nullptr) return;
  aicore::WriteFloats(core, *tensor, row * copies,
                      std::vector<float>(static_cast<size_t>(copies), static_cast<float>(value)),
                      {&source, 1});
}

}  // namespace

void Softmax(const Call& call, const Local& dst, const Matrix& src, const SoftmaxTotals& totals) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    if (!aicore::UseMatrix(core, src)) return;
    core.local().Use(dst, Access::kWrite);
    UseFloats(core, {totals.sums, totals.maxima}, totals.given ? Access::kRead : Access::kWrite);
    const int64_t per_block =
        totals.sums == nullptr ? 0 : aicore::kBlockBytes / totals.sums->element.bytes;
    for (int64_t i = 0; i < src.rows; ++i) {
      FloatRow row = aicore::ReadFloats(core, src.local, i * src.pitch, src.columns);
      std::vector<ByteRange> sources = {row.place};
      const auto given = [&](const Local& tensor) {
        const FloatRow one = aicore::ReadFloats(core, tensor, i * per_block, 1);
        sources.push_back(one.place);
        return one.values[0];
      };
      const double greatest = totals.given ? given(*totals.maxima) : std::ranges::max(row.values);
      double sum = totals.given ? given(*totals.sums) : 0;
      if (!totals.given) {
        for (const float x : row.values) sum += std::exp(x - greatest);
        WriteCopies(core, totals.sums, i, per_block, sum, row.place);
        WriteCopies(core, totals.maxima, i, per_block, greatest, row.place);
      }
      for (float& x : row.values) x = static_cast<float>(std::exp(x - greatest) / sum);
      WritePadded(core, dst, src, i, row.values, sources);
    }
    aicore::AnnounceWork(core, src);
  });
}

void SoftmaxFlash(const Call& call, const Local& dst, const Matrix& src,
                  const RunningSoftmax& running) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    if (!aicore::UseMatrix(core, src)) return;
    UseFloats(core, {&dst, &running.sums, &running.maxima}, Access::kWrite);
    if (running.updates) {
      UseFloats(core, {&running.factors}, Access::kWrite);
      UseFloats(core, {&running.earlier_sums, &running.earlier_maxima}, Access::kRead);
    }
    const auto per_block = [](const Local& tensor) {
      return aicore::kBlockBytes / tensor.element.bytes;
    };
    for (int64_t i = 0; i < src.rows; ++i) {
      FloatRow row = aicore::ReadFloats(core, src.local, i * src.pitch, src.columns);
      std::vector<ByteRange> sources = {row.place};
      const auto earlier = [&](const Local& tensor) -> double {
        const FloatRow one = aicore::ReadFloats(core, tensor, i * per_block(tensor), 1);
        sources.push_back(one.place);
        return one.values[0];
      };
      const auto write = [&](const Local& tensor, double value) {
        aicore::WriteFloats(core, tensor, i * per_block(tensor),
                            std::vector<float>(per_block(tensor), static_cast<float>(value)),
                            sources);
      };
      double greatest = std::ranges::max(row.values);
      double factor = 0;
      double carried = 0;
      if (running.updates) {
        const double before = earlier(running.earlier_maxima);
        greatest = std::max(greatest, before);
        factor = std::exp(before - greatest);
        carried = factor * earlier(running.earlier_sums);
      }
      double sum = carried;
      for (const float x : row.values) sum += std::exp(x - greatest);
      for (float& x : row.values)
        x = static_cast<float>(std::exp(x - greatest) / (running.divides ? sum : 1));
      if (running.updates) write(running.factors, running.divides ? carried / sum : factor);
      WritePadded(core, dst, src, i, row.values, sources);
      write(running.sums, sum);
      write(running.maxima, greatest);
    }
    aicore::AnnounceWork(core, src);
  });
}

void Normalize(const Call& call, const Local& dst, const Matrix& src, const Normalization& how) {
  Core::Execute(call, Pipe::kVector, [&](Core& core) {
    if (!aicore::UseMatrix(core, src)) return;
    UseFloats(core, {&dst, how.means, how.variances}, Access::kWrite);
    UseFloats(core, {&how.gamma, how.beta}, Access::kRead);
    const bool centres = how.beta != nullptr;
    const FloatRow gamma = aicore::ReadFloats(core, how.gamma, 0, src.columns);
    const FloatRow beta =
        centres ? aicore::ReadFloats(core, *how.beta, 0, src.columns) : FloatRow{};
    const auto count = static_cast<double>(src.columns);
    for (int64_t i = 0; i < src.rows; ++i) {
      FloatRow row = aicore::ReadFloats(core, src.local, i * src.pitch, src.columns);
      double mean = 0;
      double variance = 0;
      for (const float x : row.values) mean += centres ? x / count : 0;
      for (const float x : row.values) variance += (x - mean) * (x - mean) / count;
      WriteCopies(core, how.means, i, 1, mean, row.place);
      WriteCopies(core, how.variances, i, 1, variance, row.place);
      const double deviation = std::sqrt(variance + how.epsilon);
      for (size_t j = 0; j < row.values.size(); ++j) {
        row.values[j] = static_cast<float>((row.values[j] - mean) / deviation * gamma.values[j] +
                                           (centres ? beta.values[j] : -0.0));
      }
      const ByteRange sources[] = {row.place, gamma.place, beta.place};
      WritePadded(core, dst, src, i, row.values, {sources, centres ? 3U : 2U});
    }
    aicore::AnnounceWork(core, src);
  });
}

}  // namespace foothill::isa
