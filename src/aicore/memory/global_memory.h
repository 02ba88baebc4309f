// A core's way to global memory (GM).
#pragma once

#include <map>
#include <span>

#include "aicore/events.h"

namespace foothill::aicore {

class GlobalMemory {
 public:
  // `known` were alive at the launch. Any other allocation counts if it still is when first used.
  GlobalMemory(std::span<const Region> known, const Events& events);

  // Returns whether the address is in an allocation, even a freed one.
  bool IsAllocated(const void* address);

  // Each of these functions stops the block if the bytes are not all in one allocation. A read may
  // go on into the padding. A write of `whole_blocks` cannot stop sooner than the end of the
  // allocation's last data block, so it may go that far.
  const uint8_t* Read(const void* address, int64_t bytes);
  void Write(const void* address, const uint8_t* from, int64_t bytes, bool whole_blocks = false);
  void Combine(const void* address, const uint8_t* from, int64_t bytes, bool whole_blocks,
               isa::Op op, isa::Element element);

  // No other block's Combine can undo this write half way.
  void WriteExclusively(const void* address, const uint8_t* from, int64_t bytes);

 private:
  const Region* Find(uintptr_t address);
  uint8_t* Check(const void* address, int64_t bytes, GmAccessed::How how, const uint8_t* incoming,
                 bool whole_blocks);
  std::string Whereabouts(uintptr_t address) const;

  std::map<uintptr_t, Region, std::greater<>> regions_;  // by falling address
  const Events& events_;
};

}  // namespace foothill::aicore
