// A function's parameters, and what its code does with them.
#pragma once

#include "cc/tokens.h"

namespace foothill::compiler {

using TokenRange = std::pair<size_t, size_t>;

// Gives what stands between the commas of the parentheses that open there. A parameter comes
// without its default argument.
std::vector<TokenRange> ParametersOf(const Tokens& tokens, size_t open);

// The result is empty if the parameter has no name.
std::string_view NameOfParameter(const Tokens& tokens, TokenRange parameter);

// Follows a pointer through a function's body, and into the functions that it is passed to. If all
// that happens to it is a cast to one floating-point type, this gives that type's name.
std::string_view FloatTypeOfCasts(const Tokens& tokens, std::string_view pointer, TokenRange body);

}  // namespace foothill::compiler
