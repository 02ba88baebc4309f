// Helpers for tests that call both phases by their C names.
#pragma once

#include "support/calls.h"

namespace foothill::test {

using Floats = std::vector<float>;

inline TensorHandle TensorOf(const Floats& values) {
  return MakeTensor(values.data(), ACL_FLOAT, {std::ssize(values)});
}

// What a first phase returns.
struct Planned {
  // The workspace starts as junk.
  int Run(aclnnStatus (*second_phase)(void*, uint64_t, aclOpExecutor*, aclrtStream)) const {
    const DeviceBytes workspace(Bytes(bytes, 0xEE));
    const int status = second_phase(workspace.data(), bytes, executor, nullptr);
    return status != 0 ? status : aclrtSynchronizeStream(nullptr);
  }

  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
};

}  // namespace foothill::test
