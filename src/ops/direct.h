// The operator table for Foothill's own front ends: calls that run at once on the caller's memory,
// with no device, stream or handle. It is exported, but only for code that is built with this very
// library.
#pragma once

#include "base/settings.h"
#include "engines/cuda/host/driver.h"
#include "ops/operator.h"

#pragma GCC visibility push(default)
namespace foothill::direct {

std::span<const Operator* const> Table();

// Those that it takes on the SoC profile.
std::vector<aclDataType> Dtypes(const Operator& op);

// The value of a parameter that is given as a string.
Scalar ChoiceNamed(std::string_view text, const Parameter& parameter);

// What the last operand has to be, given the others. It is dense, in the inputs' own order, and has
// no storage.
TensorView ResultOf(const Operator& op, const Arguments& arguments);

// Validates as the first phase does, and returns when the work is done. The default is
// FOOTHILL_ENGINE, but native for cuda. Asked for here, that copies the operands to the first GPU.
void Run(const Operator& op, const Arguments& arguments, std::optional<Engine> engine = {});

// The same on a GPU, where it only queues the work on the caller's stream. It waits for an
// operator that can fail there, and for one with an operand on the host, which the caller is free
// to read or release without regard to the stream.
void RunOnStream(const Operator& op, const Arguments& arguments, gpu::StreamId stream);

// The bytes that aclnnHansEncode needs in fixed and var together.
int64_t HansBound(int64_t elements);

}  // namespace foothill::direct
#pragma GCC visibility pop
