// The operators for Foothill's own front ends: calls that run at once on the caller's memory, with
// no device, stream or handle. It is exported, but only for code that is built with this very
// library.
#pragma once

#include "base/settings.h"
#include "engines/cuda/host/driver.h"
#include "plan/plan.h"

#pragma GCC visibility push(default)
namespace foothill::direct {

std::span<const Operator* const> Table();

// Returns the dtypes that the operator's leader may have on the current product.
std::vector<aclDataType> Dtypes(const Operator& op);

// Checks the arguments as a first phase does. Each unshaped output gets its shape and dtype, and
// dense strides in the inputs' own order; the caller then gives it storage.
void Validate(Arguments& arguments);

// The rest take arguments that have been validated.

// Returns the steps that the native engine would run.
Plan PlanOf(const Arguments& arguments);

// Returns when the work is done. The default engine is FOOTHILL_ENGINE, but native in place of
// cuda. Asked for here, cuda copies the operands to the first GPU.
void Run(const Arguments& arguments, std::optional<EngineKind> engine = {});

// Queues the work on the caller's own stream of a GPU.
void RunOnStream(const Arguments& arguments, gpu::StreamId stream);

// Returns the bytes that aclnnHansEncode needs in fixed and var together.
int64_t HansBound(int64_t elements);

// For a caller that is slow between its calls: streams then give their workers smaller tasks too,
// which run while it prepares the next.
void ExpectSlowCaller();

}  // namespace foothill::direct
#pragma GCC visibility pop
