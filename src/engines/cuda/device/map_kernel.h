// The one strided kernel. A step has kInputs and two functions, which must give the same bits:
//   uint64_t OfElements(const uint64_t* in) const;
//   bool OfPackets(const Packet* in, int elements, Packet& out) const;  // false if it cannot
#pragma once

#include "engines/cuda/device/device.h"
#include "engines/cuda/host/map_job.h"

namespace foothill::cuda {

FOOTHILL_DEVICE bool IsAligned(const uint8_t* address, int bytes) {
  return (reinterpret_cast<uintptr_t>(address) & static_cast<uintptr_t>(bytes - 1)) == 0;
}

// Of 1, 2, 4 or 8 bytes, at any address.
FOOTHILL_DEVICE uint64_t LoadElement(const uint8_t* from, int bytes) {
  if (IsAligned(from, bytes)) {
    if (bytes == 2) return Load<uint16_t>(from);
    if (bytes == 4) return Load<uint32_t>(from);
    if (bytes == 8) return Load<uint64_t>(from);
  }
  uint64_t bits = 0;
  FOOTHILL_NO_UNROLL
  for (int i = bytes - 1; i >= 0; --i) bits = bits << 8 | Load<uint8_t>(from + i);
  return bits;
}

FOOTHILL_DEVICE void StoreElement(uint64_t bits, uint8_t* to, int bytes) {
  if (IsAligned(to, bytes)) {
    if (bytes == 2) return Store(static_cast<uint16_t>(bits), to);
    if (bytes == 4) return Store(static_cast<uint32_t>(bits), to);
    if (bytes == 8) return Store(bits, to);
  }
  FOOTHILL_NO_UNROLL
  for (int i = 0; i < bytes; ++i, bits >>= 8) Store(static_cast<uint8_t>(bits), to + i);
}

FOOTHILL_DEVICE uint64_t HalfOf(const Packet& packet, int half) {
  return packet.words[2 * half] | uint64_t{packet.words[2 * half + 1]} << 32;
}

FOOTHILL_DEVICE Packet PacketOf(uint64_t low, uint64_t high) {
  return {{static_cast<uint32_t>(low), static_cast<uint32_t>(low >> 32),
           static_cast<uint32_t>(high), static_cast<uint32_t>(high >> 32)}};
}

template <class Step>
struct MapKernelOf {
  static constexpr int kThreads = gpu::kMapThreads;
  static constexpr int kInputs = Step::kInputs;
  using Item = gpu::MapItem<1 + kInputs>;
  using Shared = NothingShared;

  struct Job {
    gpu::MapLayout layout;
    Step step;
  };

  // A thread takes one item. In 16 bits, locating it costs a third as much as an exponential of all
  // its elements, and a GPU has no instructions to spare at the speed of its memory.
  static FOOTHILL_DEVICE void Run(const Job& job, Shared& /*shared*/) {
    const gpu::MapLayout& layout = job.layout;
    const uint64_t index = layout.first_item + uint64_t{BlockIndex()} * kThreads + ThreadIndex();
    Item item;
    Packet in[kInputs]{};
    if (index < layout.dense_items) {
      item.elements = layout.item_elements;
      FOOTHILL_UNROLL
      for (int64_t& offset : item.offset) offset = static_cast<int64_t>(index * sizeof(Packet));
      FOOTHILL_UNROLL
      for (int i = 1; i <= kInputs; ++i) in[i - 1] = Load<Packet>(layout.base[i] + item.offset[i]);
    } else if (index < layout.items) {
      item = gpu::LocateItem<1 + kInputs>(layout, index);
      if (IsWhole(layout, item)) Gather(layout, item, in);
    }
    if (!IsWhole(layout, item) || !TryPackets(job, item, in)) MapElements(job, item);
  }

  static FOOTHILL_DEVICE bool IsWhole(const gpu::MapLayout& layout, const Item& item) {
    return item.elements > 1 && item.elements == layout.item_elements;
  }

  // In a cast, the narrower side fills only the front of a packet.
  static FOOTHILL_DEVICE void Gather(const gpu::MapLayout& layout, const Item& item, Packet* in) {
    FOOTHILL_UNROLL
    for (int i = 1; i <= kInputs; ++i) {
      const uint8_t* from = layout.base[i] + item.offset[i];
      const int size = layout.element_bytes[i];
      if (layout.loops[0].step[i] == 0) {
        uint64_t bits = LoadElement(from, size);
        for (int filled = 8 * size; filled < 64; filled *= 2) bits |= bits << filled;
        in[i - 1] = PacketOf(bits, bits);
      } else if (!Step::kChangesSize || item.elements * size == sizeof(Packet)) {
        in[i - 1] = Load<Packet>(from);
      } else {
        in[i - 1] = PacketOf(LoadElement(from, item.elements * size), 0);
      }
    }
  }

  static FOOTHILL_DEVICE bool TryPackets(const Job& job, const Item& item, const Packet* in) {
    const gpu::MapLayout& layout = job.layout;
    Packet out{};
    if (!job.step.OfPackets(in, item.elements, out)) return false;
    const int bytes = item.elements * layout.element_bytes[0];
    if (!Step::kChangesSize || bytes == sizeof(Packet)) {
      Store(out, layout.base[0] + item.offset[0]);
    } else {
      StoreElement(HalfOf(out, 0), layout.base[0] + item.offset[0], bytes);
    }
    return true;
  }

  static FOOTHILL_DEVICE void MapElements(const Job& job, const Item& item) {
    const gpu::MapLayout& layout = job.layout;
    FOOTHILL_NO_UNROLL
    for (int element = 0; element < item.elements; ++element) {
      const auto address = [&](int i) {
        return layout.base[i] + (item.offset[i] + element * layout.loops[0].step[i]);
      };
      uint64_t in[kInputs];
      FOOTHILL_UNROLL
      for (int i = 1; i <= kInputs; ++i)
        in[i - 1] = LoadElement(address(i), layout.element_bytes[i]);
      StoreElement(job.step.OfElements(in), address(0), layout.element_bytes[0]);
    }
  }
};

}  // namespace foothill::cuda
