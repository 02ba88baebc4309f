#pragma once

#include <string_view>

#include "ascendc/tiling/platform/platform_ascendc.h"
#include "base/soc.h"

namespace foothill {

fe::PlatFormInfos PlatformOf(const Soc& soc);

// While this object lasts, PlatformAscendCManager on this thread answers for the given product.
class PlatformInUse {
 public:
  explicit PlatformInUse(const Soc& soc);
  ~PlatformInUse();
  PlatformInUse(const PlatformInUse&) = delete;
  PlatformInUse& operator=(const PlatformInUse&) = delete;

 private:
  const Soc* earlier_;
};

}  // namespace foothill
