// Reads which storages a checkpoint's pickle refers to. It only walks the opcodes: nothing is
// built, imported or called.
#pragma once

#include <map>

#include "archive/formats/dtypes.h"

namespace foothill::archive {

struct Storage {
  const FileDtype* dtype;
  uint64_t bytes;
};

struct PickleFacts {
  size_t size = 0;                                       // through its STOP
  std::map<std::string, Storage, std::less<>> storages;  // by key
};

// Null if the bytes end before the pickle does. Throws an Error if they are no pickle.
std::optional<PickleFacts> ScanPickle(Bytes bytes);

}  // namespace foothill::archive
