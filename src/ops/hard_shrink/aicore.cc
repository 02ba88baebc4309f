#include "foothill/instances.h"
#include "ops/aicore_engine.h"
#include "ops/hard_shrink/op_kernel/hard_shrink.h"

namespace hard_shrink_op {
namespace {

void Enter(uint64_t key, std::span<uint8_t* const> at) {
  FOOTHILL_WITH_INSTANCE(key, [&]<class Chosen>(Chosen /*instance*/) {
    hard_shrink<typename Chosen::template Type<0>, Chosen::Value(1), Chosen::Value(2)>(
        at[0], at[1], at[2], at[3]);
  });
}

}  // namespace
}  // namespace hard_shrink_op

constinit const foothill::AicoreKernel foothill::kAicoreHardShrink = {"HardShrink", "lambd",
                                                                      hard_shrink_op::Enter};
