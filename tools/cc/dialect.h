// What Ascend's compiler accepts, and the host's compiler accepts only after an edit.
#pragma once

#include "cc/tokens.h"

namespace foothill::compiler {

// With `imitates_clang`, the text is for a GCC that has refused it as it was.
void RewriteDialect(Tokens& tokens, bool imitates_clang);

// Returns whether the text uses a name that Ascend's compiler knows before any header.
bool UsesBuiltInNameEarly(const Tokens& tokens);

}  // namespace foothill::compiler
