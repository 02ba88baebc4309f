// Threads for operators, whose work may take only a few microseconds. Waking a thread takes longer
// than that, so the team's threads watch for more work for a moment before they sleep.
#pragma once

#include <cstdint>

#include "base/function_ref.h"

namespace foothill {

// Calls body(begin, end) on ranges that cover [0, count). None is shorter than `grain`, unless it
// is the only one. Bodies run with IEEE's default arithmetic, and what the earliest range throws
// reaches the caller. A call from within a body stays on that thread.
void ShareOut(int64_t count, int64_t grain, FunctionRef<void(int64_t, int64_t)> body);

}  // namespace foothill
