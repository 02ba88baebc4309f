// Calls that a well-known client makes wrongly, and whose refusal would abort it.
#pragma once

#include "base/error.h"
#include "plan/arguments.h"

namespace foothill {

// If the call is such a one, this prints a warning and empties its tensors, so that it does
// nothing.
bool TryToExcuse(Arguments& arguments, const Error& refusal);

}  // namespace foothill
