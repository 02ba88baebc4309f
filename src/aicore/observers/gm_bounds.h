#pragma once

#include "aicore/core.h"
#include "base/bytes.h"

namespace foothill::checks {

// The core itself stops an access that leaves its allocation. This check sees the accesses that the
// core lets pass.
class GmBounds {
 public:
  explicit GmBounds(const aicore::Core& core) : core_(core) {}

  void On(const aicore::GmAccessed& access) const {
    const size_t end =
        AddressOf(access.address) - access.region.begin + static_cast<size_t>(access.bytes);
    if (end <= access.region.size) return;
    core_.Report(
        Severity::kWarning,
        {Kind::kGmBounds,
         fmt::format("{} {} bytes past the end of an allocation of {} bytes, into its padding",
                     access.how == aicore::GmAccessed::How::kRead ? "reads" : "writes",
                     end - access.region.size, access.region.size),
         {},
         "this is harmless only while the tensor has its own allocation; DataCopyPad copies an "
         "exact number of bytes"});
  }

 private:
  const aicore::Core& core_;
};

}  // namespace foothill::checks
