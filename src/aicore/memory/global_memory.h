// A core's way to global memory (GM).
#pragma once

#include <map>
#include <span>

#include "aicore/events.h"
#include "aicore/referee.h"
#include "base/bytes.h"

namespace foothill::aicore {

// The sum is taken in integers, since the address may be wild.
inline const void* Past(const void* address, int64_t bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const void*>(AddressOf(address) + static_cast<uintptr_t>(bytes));
}

inline isa::Op OpOf(isa::Atomic atomic) {
  using isa::Atomic;
  return atomic == Atomic::kAdd   ? isa::Op::kAdd
         : atomic == Atomic::kMax ? isa::Op::kMax
                                  : isa::Op::kMin;
}

class GlobalMemory {
 public:
  // `known` were alive at the launch. Any other allocation counts if it still is when first used.
  GlobalMemory(std::span<const Region> known, const Events& events, const Referee& referee);

  // Returns whether the address is in an allocation, even a freed one.
  bool IsAllocated(const void* address);
  int64_t BytesFrom(const void* address);  // to its allocation's end, or 0 if it has none

  // Each of these functions stops the block if the bytes are not all in one allocation and its
  // padding. Where that is waived, the bytes outside read as junk, and are not written.
  const uint8_t* Read(const void* address, int64_t bytes);
  void Write(const void* address, const uint8_t* from, int64_t bytes);
  void Combine(const void* address, const uint8_t* from, int64_t bytes, isa::Op op,
               isa::Element element);

  // No other block's Combine can undo this write half way.
  void WriteExclusively(const void* address, const uint8_t* from, int64_t bytes);

  // Returns bytes that only this core, and one that shares its staging, can reach. They last
  // until the owner asks again, or the block ends.
  uint8_t* Stage(const void* owner, int64_t bytes);
  bool IsStaging(const void* address) const { return StagingAt(AddressOf(address)) != nullptr; }
  void ShareStagingOf(const GlobalMemory& other) { staging_ = other.staging_; }
  void ClearStaging() { staging_->clear(); }

 private:
  struct Staging {
    std::vector<uint8_t> bytes;
    Region region;
  };

  // The part of an access that may be made.
  struct Part {
    uint8_t* address = nullptr;
    int64_t offset = 0;  // from the start of the access
    int64_t bytes = 0;
  };

  const Region* StagingAt(uintptr_t address) const;
  const Region* Find(uintptr_t address);
  Fault FaultOf(const Region* region, uintptr_t address, int64_t bytes, GmAccessed::How how) const;
  Part Check(const void* address, int64_t bytes, GmAccessed::How how, const uint8_t* incoming);
  std::string Whereabouts(uintptr_t address) const;

  std::map<uintptr_t, Region, std::greater<>> regions_;  // by falling address
  std::shared_ptr<std::map<const void*, Staging>> staging_ =
      std::make_shared<std::map<const void*, Staging>>();
  const Events& events_;
  const Referee& referee_;
  std::vector<uint8_t> patched_;  // the latest read that had junk in it
};

}  // namespace foothill::aicore
