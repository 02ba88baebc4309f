// PyTorch's zip checkpoints. Their tensors are storages, under their entries' names.
#pragma once

#include "archive/formats/scanner.h"

namespace foothill::archive {

bool StartsLikeCheckpoint(Window& window);

// Throws an Error if the pickle cannot be followed.
std::unique_ptr<Scanner> CheckpointScanner(Window& window);

}  // namespace foothill::archive
