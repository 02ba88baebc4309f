#include "ops/staging.h"

#include "base/bytes.h"
#include "simd/strided.h"

namespace foothill {
namespace {

int64_t RoomFor(const TensorView& view) {
  return view.IsContiguous() ? 0 : RoundUp<int64_t>(view.Bytes(), 64);
}

}  // namespace

uint64_t StagingBytes(const Arguments& arguments) {
  int64_t bytes = 0;
  for (const Arguments::Value& value : arguments.values) {
    if (const auto* view = std::get_if<TensorView>(&value)) bytes += RoomFor(*view);
  }
  return static_cast<uint64_t>(bytes);
}

std::span<const uint8_t> Staging::Read(size_t index) { return Stage(index, true, false); }
std::span<uint8_t> Staging::Overwrite(size_t index) { return Stage(index, false, true); }
std::span<uint8_t> Staging::Modify(size_t index) { return Stage(index, true, true); }

std::span<uint8_t> Staging::Stage(size_t index, bool read, bool write) {
  const TensorView& real = arguments_.Tensor(index);
  const auto size = static_cast<size_t>(real.Bytes());
  if (real.IsContiguous()) return {real.data(), size};
  const TensorView stand_in = real.ContiguousAt(free_);
  free_ += RoomFor(real);
  if (read) CopyElements(real, stand_in);
  if (write) written_.push_back({stand_in, real});
  return {stand_in.data(), size};
}

void Staging::WriteBack() const {
  for (const Written& tensor : written_) CopyElements(tensor.stand_in, tensor.real);
}

}  // namespace foothill
