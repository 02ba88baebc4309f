#pragma once

#include "cc/tokens.h"

namespace foothill::compiler {

// Turns each kernel<<<blocks, l2, stream>>> into an expression that its arguments then call. One
// that is malformed stays, for the compiler to complain about at its line.
void RewriteChevrons(Tokens& tokens);

// Turns each, with its arguments, into an expression that does nothing.
void DropLaunches(Tokens& tokens);

}  // namespace foothill::compiler
