#include "simd/lines.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/dtype.h"
#include "simd/converters.h"
#include "simd/map.h"
#include "simd/prefetch.h"
#include "simd/scratch.h"
#include "simd/team.h"

namespace foothill {
namespace {

constexpr int64_t kElementsInLines = 4096;  // A few buffers of this size fit the L1 cache.
constexpr int64_t kLeastSharedWork = 1 << 15;
constexpr int64_t kMostTransposedElements = 1 << 20;

bool HasDenseLines(const TensorView& view, size_t outer_rank) {
  int64_t expected = 1;
  for (size_t i = view.rank; i-- > outer_rank; expected *= view.dims[i]) {
    if (view.dims[i] != 1 && view.strides[i] != expected) return false;
  }
  return true;
}

// Copies some lines of one operand to a buffer, or from it.
class Staging {
 public:
  Staging() = default;
  Staging(const LineOperand& operand, size_t outer_rank, int64_t step)
      : operand_(&operand), outer_rank_(outer_rank), step_(step) {}

  bool IsNeeded() const { return operand_ != nullptr; }
  bool IsWritten() const { return operand_->is_written; }

  // Where all the lines are the same, the buffer holds only one.
  int64_t Step() const { return step_ == 0 ? 0 : LineBytes(); }
  int64_t Bytes(int64_t count) const {
    return RoundUp<int64_t>(LineBytes() + (count - 1) * Step(), kCacheLine);
  }

  void Copy(uint8_t* first, int64_t count, uint8_t* buffer) const {
    const TensorView& whole = operand_->view;
    TensorView real{first, 0, whole.dtype, whole.element_bytes};
    const auto add = [&](int64_t length, int64_t stride) {
      real.dims[real.rank] = length;
      real.strides[real.rank++] = stride;
    };
    if (count > 1 && step_ != 0) add(count, step_ / whole.element_bytes);
    for (size_t i = outer_rank_; i < whole.rank; ++i) add(whole.dims[i], whole.strides[i]);
    TensorView staged = real.ContiguousAt(buffer);
    staged.dtype = operand_->dtype;
    staged.element_bytes = SizeOf(staged.dtype);
    const TensorView& from = IsWritten() ? staged : real;
    const TensorView& to = IsWritten() ? real : staged;
    Map({}, {}, to.dtype, {&from, 1}, to);
  }

 private:
  int64_t LineBytes() const {
    return LineLength(operand_->view, outer_rank_) * SizeOf(operand_->dtype);
  }

  const LineOperand* operand_ = nullptr;
  size_t outer_rank_ = 0;
  int64_t step_ = 0;
};

class LineLoop {
 public:
  LineLoop(std::span<const LineOperand> operands, size_t outer_rank, OuterLoops& loops)
      : loops_(loops), along_(loops.Remove(0)) {
    bool is_transposed = false;
    for (size_t i = 0; i < operands.size(); ++i) {
      const TensorView& view = operands[i].view;
      if (view.Count() == 0) continue;
      longest_ = std::max(longest_, LineLength(view, outer_rank));
      const bool is_dense = HasDenseLines(view, outer_rank);
      const bool is_aligned = (AddressOf(view.storage) & (view.element_bytes - 1)) == 0;
      if (is_dense && is_aligned && view.dtype == operands[i].dtype) continue;
      stagings_[i] = Staging(operands[i], outer_rank, along_.step[i]);
      is_transposed = is_transposed || (!is_dense && along_.step[i] == view.element_bytes);
    }
    lines_ = std::max<int64_t>(kElementsInLines / longest_, 1);
    if (is_transposed && longest_ * kTransposedSide <= kMostTransposedElements)
      lines_ = RoundUp(lines_, kTransposedSide);
    lines_ = std::min(lines_, along_.length);
    tiles_along_ = DivideUp(along_.length, lines_);
  }

  void Run(int64_t cost, FunctionRef<void(const Lines&)> kernel) const {
    int64_t bytes = 0;
    for (const Staging& staging : stagings_)
      bytes += staging.IsNeeded() ? staging.Bytes(lines_) : 0;
    ShareOut(tiles_along_ * loops_.Count(), DivideUp(kLeastSharedWork, lines_ * longest_ * cost),
             [&](int64_t begin, int64_t end) {
               const Scratch<uint8_t> buffers(bytes);
               for (int64_t tile = begin; tile < end; ++tile) RunTile(tile, buffers.data(), kernel);
             });
  }

 private:
  void RunTile(int64_t tile, uint8_t* room, FunctionRef<void(const Lines&)> kernel) const {
    const int64_t first = tile % tiles_along_ * lines_;
    OuterLoops::Addresses real = loops_.At(tile / tiles_along_);
    for (size_t i = 0; i < real.size(); ++i) real[i] += first * along_.step[i];
    Lines lines{std::min(lines_, along_.length - first), real, along_.step};
    for (size_t i = 0; i < real.size(); ++i) {
      if (!stagings_[i].IsNeeded()) continue;
      lines.first[i] = room;
      lines.step[i] = stagings_[i].Step();
      room += stagings_[i].Bytes(lines_);
      if (!stagings_[i].IsWritten()) stagings_[i].Copy(real[i], lines.count, lines.first[i]);
    }
    kernel(lines);
    for (size_t i = 0; i < real.size(); ++i) {
      if (stagings_[i].IsNeeded() && stagings_[i].IsWritten())
        stagings_[i].Copy(real[i], lines.count, lines.first[i]);
    }
  }

  const OuterLoops& loops_;
  OuterLoops::Loop along_;
  std::array<Staging, kMostLoopOperands> stagings_{};
  int64_t longest_ = 1;
  int64_t lines_ = 1;  // in a tile
  int64_t tiles_along_ = 1;
};

}  // namespace

int64_t LineLength(const TensorView& view, size_t outer_rank) {
  int64_t length = 1;
  for (size_t i = outer_rank; i < view.rank; ++i) length *= view.dims[i];
  return length;
}

void ForEachLine(std::initializer_list<LineOperand> operands, size_t outer_rank, int64_t cost,
                 FunctionRef<void(const Lines&)> kernel) {
  std::array<const TensorView*, kMostLoopOperands> views{};
  for (size_t i = 0; const LineOperand& operand : operands)
    views.at(i++) = operand.view.Count() == 0 ? nullptr : &operand.view;
  if (views[0] == nullptr) return;
  OuterLoops loops({views.data(), operands.size()}, outer_rank);
  LineLoop(operands, outer_rank, loops).Run(cost, kernel);
}

}  // namespace foothill
