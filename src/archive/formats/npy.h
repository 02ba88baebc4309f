#pragma once

#include "archive/formats/scanner.h"

namespace foothill::archive {

bool StartsLikeNpy(Window& window);

// Its one array. For records, strings and objects, a tensor without a dtype. Throws an Error.
Tensor ReadNpyHeader(Window& window);

}  // namespace foothill::archive
