#include "plan/plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "base/bytes.h"
#include "base/error.h"
#include "plan/engine.h"
#include "simd/converters.h"

namespace foothill {
namespace {

// Each temporary starts on a cache line, which is aligned enough for every kernel.
constexpr uint64_t kTemporaryAlignment = 64;

// Ascend C kernels copy by whole data blocks, so a constant fills its last one.
constexpr size_t kConstantPadding = 32;

}  // namespace

Constants MapStep::ToConstants() const {
  Constants constants;
  for (size_t i = 0; i < kMaxScalars; ++i) {
    const long double scalar = scalars[i];
    if (dtype == ACL_DOUBLE) {
      constants.wide[i] = std::bit_cast<uint64_t>(static_cast<double>(scalar));
    } else if (IsFloating(dtype)) {
      // Kernels round to bf16 without looking for a NaN with low bits, which only a scalar could
      // bring.
      constants.floats[i] = std::isnan(scalar) ? NAN : static_cast<float>(scalar);
    } else {
      constants.wide[i] = WrappedInteger(scalar);
    }
  }
  return constants;
}

Tensor Plan::Temporary(aclDataType dtype, std::span<const int64_t> shape) {
  if (shape.size() > kMaxRank)
    FailInvalid("a temporary has {} dimensions; at most {} are allowed", shape.size(), kMaxRank);
  TensorView view{.dtype = dtype, .element_bytes = SizeOf(dtype), .rank = shape.size()};
  std::ranges::copy(shape, view.dims.begin());
  if (view.element_bytes == 0) FailDtype("a temporary cannot have dtype {}", NameOf(dtype));
  if (std::ranges::any_of(shape, [](int64_t dim) { return dim < 0; }) || !FitsSizeLimit(view))
    FailInvalid("a temporary has shape {}, which is negative or too large", ShapeText(shape));
  temporaries_.push_back({.bytes = static_cast<uint64_t>(view.Bytes())});
  return {view.DenseAs(dtype),
          {Buffer::Kind::kTemporary, static_cast<uint32_t>(temporaries_.size() - 1)}};
}

Tensor Plan::Constant(aclDataType dtype, std::span<const uint8_t> bytes) {
  const auto copy = std::make_shared<std::vector<uint8_t>>(bytes.begin(), bytes.end());
  copy->resize(RoundUp(std::max<size_t>(bytes.size(), 1), kConstantPadding));
  constants_.push_back(copy);
  return {{.storage = copy->data(),
           .dtype = dtype,
           .element_bytes = SizeOf(dtype),
           .rank = 1,
           .dims = {std::ssize(bytes) / SizeOf(dtype)},
           .strides = {1}},
          {Buffer::Kind::kConstant, static_cast<uint32_t>(constants_.size() - 1)}};
}

Tensor Plan::Number(aclDataType dtype, Real value) {
  // One of these two holds every scalar exactly, but for an unsigned one from 2^63 up.
  const bool is_whole =
      !IsFloating(dtype) && value == std::trunc(value) && std::abs(value) < 0x1p64L;
  const Scalar wide = is_whole ? Scalar::Of(static_cast<int64_t>(WrappedInteger(value)))
                               : Scalar::Of(static_cast<double>(value));
  Scalar converted = wide;
  if (const Converter convert = ConverterFor(wide.dtype, dtype))
    convert({{wide.bytes.data()}, converted.bytes.data(), 1}, nullptr);
  Tensor number =
      Constant(dtype, std::span(converted.bytes.data(), static_cast<size_t>(SizeOf(dtype))));
  number.rank = 0;
  return number;
}

void Plan::UseInThisStep(size_t temporary) {
  Room& room = temporaries_[temporary];
  room.last_step = steps_.size() - 1;
  room.first_step = std::min(room.first_step, room.last_step);
}

int Plan::RoomForThisStep(uint64_t bytes) {
  temporaries_.push_back({.bytes = bytes});
  UseInThisStep(temporaries_.size() - 1);
  return static_cast<int>(temporaries_.size() - 1);
}

void Plan::AddOperand(Step& step, const StepOperand& operand, const TensorView* broadcast_to) {
  const Tensor& tensor = *operand.tensor;
  if (broadcast_to == nullptr || std::ranges::equal(tensor.shape(), broadcast_to->shape())) {
    views_.emplace_back(tensor);
  } else {
    views_.emplace_back(tensor.BroadcastTo(broadcast_to->shape()));
  }
  Use& use = uses_.emplace_back(Use{tensor.buffer, operand.access});
  ++step.count;
  if (tensor.buffer.kind == Buffer::Kind::kTemporary) UseInThisStep(tensor.buffer.index);
  if (TakesStrides(step.primitive) || tensor.IsContiguous()) return;
  if (tensor.element_bytes > 8 || tensor.element_bytes == 0)
    FailDtype("a tensor of dtype {} must be contiguous", NameOf(tensor.dtype));
  use.stand_in = RoomForThisStep(static_cast<uint64_t>(tensor.Bytes()));
}

void Plan::Add(Primitive primitive, std::span<const StepOperand> operands, uint64_t scratch_bytes) {
  Step& step = steps_.emplace_back(Step{std::move(primitive), views_.size()});
  const TensorView* broadcast_to =
      std::holds_alternative<MapStep>(step.primitive) ? operands.back().tensor : nullptr;
  for (const StepOperand& operand : operands) AddOperand(step, operand, broadcast_to);
  scratch_bytes = std::max(scratch_bytes, engine_->ScratchBytes(step.primitive, ViewsOf(step)));
  if (scratch_bytes == 0) return;
  step.scratch = RoomForThisStep(scratch_bytes);
  temporaries_.back().is_scratch = true;
}

void Plan::Map(const MapStep& step, std::initializer_list<Tensor> inputs, const Tensor& out) {
  SmallVector<StepOperand, kMaxInputs + 1> operands;
  for (const Tensor& input : inputs) operands.emplace_back(Read(input));
  operands.emplace_back(Write(out));
  Add(step, operands);
}

// In the order of their first steps, each takes the lowest gap among those that are still needed.
void Plan::PlaceTemporaries() {
  std::vector<Room*> order;
  for (Room& room : temporaries_) {
    if (room.bytes != 0 && room.first_step <= room.last_step) order.push_back(&room);
  }
  std::ranges::stable_sort(order, {}, &Room::first_step);
  std::multimap<size_t, const Room*> by_last_step;
  std::map<uint64_t, uint64_t> gaps = {{0, UINT64_MAX}};  // from each one's start to its end
  const auto end_of = [](const Room& room) {
    return room.offset + RoundUp(room.bytes, kTemporaryAlignment);
  };
  for (Room* room : order) {
    while (!by_last_step.empty() && by_last_step.begin()->first < room->first_step) {
      const Room& done = *by_last_step.extract(by_last_step.begin()).mapped();
      const auto gap = gaps.emplace(done.offset, end_of(done)).first;
      if (auto above = gaps.extract(gap->second)) gap->second = above.mapped();
      if (gap == gaps.begin() || std::prev(gap)->second != gap->first) continue;
      std::prev(gap)->second = gap->second;
      gaps.erase(gap);
    }
    const auto gap = std::ranges::find_if(
        gaps, [&](const auto& each) { return each.second - each.first >= room->bytes; });
    room->offset = gap->first;
    if (end_of(*room) < gap->second) gaps.emplace(end_of(*room), gap->second);
    gaps.erase(gap);
    by_last_step.emplace(room->last_step, room);
    workspace_bytes_ =
        std::max(workspace_bytes_, room->is_scratch ? room->offset + room->bytes : end_of(*room));
    if (workspace_bytes_ > uint64_t{kMaxViewSize})
      FailInvalid("the call needs a workspace of more than the limit of 2^56 bytes");
  }
}

void Plan::Readdress(size_t argument, uint8_t* storage) {
  const Buffer moved{Buffer::Kind::kArgument, static_cast<uint32_t>(argument)};
  for (size_t i = 0; i < views_.size(); ++i) {
    if (uses_[i].buffer == moved) views_[i].storage = storage;
  }
}

}  // namespace foothill
