#pragma once

#include <functional>
#include <string_view>

namespace foothill {

// A front end's way to end a wait: it is called many times a second, and throws to stop the work.
using Interruption = std::function<void()>;

// Runs work that calls a user's code, which may never end, and throws what the work throws.
// With an `interruption`, which only one thread may give, the work runs on another thread and may
// outlive this call. So it must own all that it uses, and `kernel` must last for good.
void RunInterruptibly(std::string_view kernel, std::function<void()> work,
                      const Interruption& interruption);

}  // namespace foothill
