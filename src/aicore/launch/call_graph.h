// Follows the direct calls of loaded code.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace foothill::aicore {

// Returns a number for the program or library that has this address, or 0 if none has.
uintptr_t ModuleOf(uintptr_t address);

// Calls visit(caller, callee) for each call that can be reached from the roots, and follows it if
// that returns true. A function's extent comes from its unwinding table, so one with none has no
// calls.
void FollowCalls(const std::vector<uintptr_t>& roots,
                 const std::function<bool(uintptr_t, uintptr_t)>& visit);

}  // namespace foothill::aicore
