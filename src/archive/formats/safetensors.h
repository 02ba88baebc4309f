#pragma once

#include "archive/formats/scanner.h"

namespace foothill::archive {

bool StartsLikeSafetensors(Window& window);

// In the order of their bytes, which may run past the file's end. Throws an Error that says what is
// wrong.
std::vector<Tensor> ReadSafetensorsHeader(Window& window);

// The same for a whole file, whose tensors must all lie within it.
std::vector<Tensor> ParseSafetensors(Bytes file);

}  // namespace foothill::archive
