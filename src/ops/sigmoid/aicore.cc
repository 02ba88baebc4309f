#include "ops/aicore_engine.h"
#include "ops/sigmoid/op_kernel/sigmoid.h"

constinit const foothill::AicoreKernel foothill::kAicoreSigmoid = {
    "Sigmoid", nullptr, [](uint64_t /*key*/, std::span<uint8_t* const> at) {
      sigmoid_op::sigmoid(at[0], at[1], at[2], at[3]);
    }};
