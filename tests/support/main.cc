#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>

#include "acl/acl.h"
#include "support/variations.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // More threads than cores, so that a small machine still sees many interleavings.
  const tbb::global_control oversubscribe(tbb::global_control::max_allowed_parallelism, 8);
  const foothill::test::WithSettings settings({.threads = 2, .devices = 2});
  if (aclInit(nullptr) != ACL_SUCCESS || aclrtSetDevice(0) != ACL_SUCCESS) return 1;
  return RUN_ALL_TESTS();
}
