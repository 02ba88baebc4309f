// What a generated aclrtlaunch_NAME.h needs.
#pragma once

#include <cstdint>

#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(name) aclrtlaunch_##name
#endif

namespace foothill::isa {

// This type stands for a parameter of an enumeration type, which such a header cannot name.
struct Enumerator {
  template <class Enumeration>
  // NOLINTNEXTLINE(google-explicit-constructor)
  Enumerator(Enumeration given) : value(static_cast<int64_t>(given)) {}

  int64_t value;
};

}  // namespace foothill::isa
