// The product that FOOTHILL_SOC names.
#pragma once

#include "opdev/library.h"

namespace op {

// Host code compares these, so the later products of a line come later.
enum class SocVersion : uint8_t {
  ASCEND910,
  ASCEND910B,
  ASCEND910_93,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910E,
  ASCEND310,
  ASCEND310P,
  ASCEND310B,
};

struct PlatformInfo {
  SocVersion GetSocVersion() const { return version; }

  SocVersion version;
};

inline PlatformInfo GetCurrentPlatformInfo() {
  return {static_cast<SocVersion>(foothill::isa::op_api::SocVersionNumber())};
}

}  // namespace op
