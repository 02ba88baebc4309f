#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>

#include <cstdio>

#include "acl/acl.h"
#include "support/variations.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // More threads than cores, so that a small machine still sees many interleavings.
  const tbb::global_control oversubscribe(tbb::global_control::max_allowed_parallelism, 8);
  const foothill::test::WithSettings settings({.threads = 2, .devices = 2});
  if (const aclError status = aclInit(nullptr); status != ACL_SUCCESS) {
    constexpr int kSkipped = 77;
    const bool lacks_gpu =
        status == ACL_ERROR_RT_NO_DEVICE || status == ACL_ERROR_FEATURE_UNSUPPORTED;
    std::printf("%s: %s\n", lacks_gpu ? "skipped" : "failed", aclGetRecentErrMsg());
    return lacks_gpu ? kSkipped : 1;
  }
  if (aclrtSetDevice(0) != ACL_SUCCESS) return 1;
  return RUN_ALL_TESTS();
}
