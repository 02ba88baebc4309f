// The step that copies, and converts between any two dtypes.
#pragma once

#include "engines/cuda/device/map_steps.h"

namespace foothill::cuda {

class CastStep {
 public:
  static constexpr int kInputs = 1;
  static constexpr bool kChangesSize = true;

  explicit CastStep(const gpu::MapJob& job)
      : from_(job.dtype),
        to_(job.out_dtype),
        from_bits_(8 * job.layout.element_bytes[1]),
        to_bits_(8 * job.layout.element_bytes[0]) {}

  // Only the low bits of the argument count, and only those of the result.
  FOOTHILL_DEVICE uint64_t OfElements(const uint64_t* in) const {
    if (from_ == to_) return in[0];
    if (from_ == ACL_DOUBLE) return ToBits(SameBits<double>(in[0]));
    if (FitsFloat(from_)) return ToBits(Widen(static_cast<uint32_t>(in[0]), from_));
    if (from_ == ACL_BOOL) return ToBits(int64_t{(in[0] & 0xFF) != 0 ? 1 : 0});
    if (from_ == ACL_UINT8) return ToBits(static_cast<int64_t>(in[0] & 0xFF));
    return ToBits(static_cast<int64_t>(in[0] << (64 - from_bits_)) >> (64 - from_bits_));
  }

  FOOTHILL_DEVICE bool OfPackets(const Packet* in, int elements, Packet& out) const {
    if (from_ == to_) {
      out = in[0];
    } else if (FitsFloat(from_) && FitsFloat(to_)) {
      float values[8];
      WidenPacket(in[0], from_, values);
      out = NarrowPacket(values, to_);
    } else {
      uint64_t low = 0;
      uint64_t high = 0;
      FOOTHILL_NO_UNROLL
      for (int i = 0; i < elements; ++i) {
        const int from_bit = i * from_bits_;
        const int to_bit = i * to_bits_;
        const uint64_t element =
            (from_bit < 64 ? HalfOf(in[0], 0) : HalfOf(in[0], 1)) >> from_bit % 64;
        const uint64_t placed = (OfElements(&element) & ~uint64_t{0} >> (64 - to_bits_))
                                << to_bit % 64;
        low |= to_bit < 64 ? placed : 0;
        high |= to_bit < 64 ? 0 : placed;
      }
      out = PacketOf(low, high);
    }
    return true;
  }

 private:
  static FOOTHILL_DEVICE bool FitsFloat(aclDataType dtype) {
    return dtype == ACL_FLOAT || dtype == ACL_FLOAT16 || dtype == ACL_BF16;
  }

  // The integers of up to 32 bits all wrap from an int32.
  template <class From>
  FOOTHILL_DEVICE uint64_t ToBits(From value) const {
    if (FitsFloat(to_)) return Narrow(Converted<float>(value), to_);
    if (to_ == ACL_DOUBLE) return SameBits<uint64_t>(Converted<double>(value));
    if (to_ == ACL_BOOL) return static_cast<uint8_t>(Converted<Truth>(value));
    if (to_ == ACL_INT64) return static_cast<uint64_t>(Converted<int64_t>(value));
    return static_cast<uint32_t>(Converted<int32_t>(value));
  }

  aclDataType from_;
  aclDataType to_;
  int from_bits_;
  int to_bits_;
};

}  // namespace foothill::cuda
