#include "aicore/memory/mover.h"

#include <cstring>

#include "aicore/vector/lanes.h"
#include "base/bytes.h"

namespace foothill::aicore {

Mover::Mover(Core& core, std::span<const isa::Local> dsts, std::span<const isa::Local> srcs)
    : core_(core), element_(dsts[0].element) {
  RequireLane(element_);
  for (const isa::Local& dst : dsts) core.local().Use(dst, Access::kWrite);
  for (const isa::Local& src : srcs) {
    core.local().Use(src, Access::kRead);
    const ByteRange read = core.local().BufferAt(src.buffer).range;
    for (const isa::Local& dst : dsts) {
      const ByteRange written = core.local().BufferAt(dst.buffer).range;
      may_overlap_ = may_overlap_ || (read.begin < written.end && written.begin < read.end);
    }
  }
}

Mover::Held Mover::Hold(Place to, int64_t bytes) {
  const auto size = static_cast<size_t>(bytes);
  uint8_t* place = core_.local().Touch(to.tensor, to.offset, bytes, Access::kWrite);
  const int64_t address = to.tensor.address + to.offset;
  if (!pending_.empty() && pending_.back().address + std::ssize(pending_.back().to) == address) {
    pending_.back().to = {pending_.back().to.data(), pending_.back().to.size() + size};
  } else {
    pending_.push_back({{place, size}, address});
  }
  const int64_t first = std::ssize(held_);
  held_.resize(held_.size() + size);
  return {held_.data() + first, may_overlap_ ? core_.local().InTransit() + first : address};
}

void Mover::Move(Place to, Place from, int64_t bytes) {
  if (bytes == 0) return;
  const uint8_t* values = core_.local().Touch(from.tensor, from.offset, bytes, Access::kRead);
  const Held held = Hold(to, bytes);
  std::memcpy(held.bytes, values, static_cast<size_t>(bytes));
  const Track source{from.tensor.address + from.offset};
  core_.events().Announce(Flowed{{held.address}, {&source, 1}, bytes});
}

void Mover::MoveChosen(Place to, Place from, const Track& choice) {
  const int64_t bytes = element_.bytes;
  const uint8_t* value = core_.local().Touch(from.tensor, from.offset, bytes, Access::kRead);
  const Held held = Hold(to, bytes);
  std::memcpy(held.bytes, value, static_cast<size_t>(bytes));
  const Track sources[] = {{from.tensor.address + from.offset, 8 * bytes}, choice};
  core_.events().Announce(Flowed{{held.address, 8 * bytes}, sources, /*lanes=*/1});
}

void Mover::Repeat(Place to, Place from, int64_t copies) {
  const uint8_t* value =
      core_.local().Touch(from.tensor, from.offset, element_.bytes, Access::kRead);
  const int64_t address = from.tensor.address + from.offset;
  const ByteRange source{address, address + element_.bytes};
  Spread(to, value, copies, {&source, 1});
}

void Mover::Fill(Place to, uint64_t value, int64_t copies) {
  Spread(to, reinterpret_cast<const uint8_t*>(&value), copies, {});
}

void Mover::Spread(Place to, const uint8_t* value, int64_t copies,
                   std::span<const ByteRange> sources) {
  if (copies == 0) return;
  const Held held = Hold(to, copies * element_.bytes);
  Compute(isa::Op::kCopy, element_, held.bytes, {value, element_, /*is_scalar=*/true}, {}, copies);
  core_.events().Announce(Folded{{held.address, held.address + copies * element_.bytes}, sources});
}

void Mover::Commit(Computed::Work work) {
  int64_t done = 0;
  for (const auto& [to, address] : pending_) {
    std::memcpy(to.data(), held_.data() + done, to.size());
    const Track source{core_.local().InTransit() + done};
    if (may_overlap_) core_.events().Announce(Flowed{{address}, {&source, 1}, std::ssize(to)});
    done += std::ssize(to);
  }
  const int64_t lanes = done / element_.bytes;
  core_.events().Announce(
      Computed{work, element_, lanes, RoundUp(lanes, kRepeatBytes / element_.bytes)});
}

}  // namespace foothill::aicore
