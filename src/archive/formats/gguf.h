#pragma once

#include "archive/blocks.h"
#include "archive/formats/scanner.h"

namespace foothill::archive {

bool StartsLikeGguf(Window& window);

// In the order of their bytes. Throws an Error that says what is wrong.
std::vector<Tensor> ReadGgufHeader(Window& window);

// Gives null unless the dtype is a quantised one, such as "q8_0".
const BlockLayout* BlocksOf(std::string_view dtype);

}  // namespace foothill::archive
