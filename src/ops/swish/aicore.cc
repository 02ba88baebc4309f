#include "foothill/instances.h"
#include "ops/aicore_engine.h"
#include "ops/swish/op_kernel/swish.h"

namespace swish_op {
namespace {

void Enter(uint64_t key, std::span<uint8_t* const> at) {
  FOOTHILL_WITH_INSTANCE(key, [&]<class Chosen>(Chosen /*instance*/) {
    swish_v2<typename Chosen::template Type<0>>(at[0], at[1], at[2], at[3]);
  });
}

}  // namespace
}  // namespace swish_op

constinit const foothill::AicoreKernel foothill::kAicoreSwish = {"SwishV2", "scale",
                                                                 swish_op::Enter};
