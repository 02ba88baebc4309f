#pragma once

#include <hwy/cache_control.h>

#include <cstdint>

namespace foothill {

// Streaming stores bypass the caches, and save reading each line before it is overwritten.
enum class Stores { kCached, kStreaming };

// An output this large would mostly be evicted before anyone read it.
inline Stores StoresFor(int64_t output_bytes) {
  return output_bytes >= (int64_t{16} << 20) ? Stores::kStreaming : Stores::kCached;
}

// Orders streaming stores before whatever tells another thread that they are done.
inline void FinishStores(Stores stores) {
  if (stores == Stores::kStreaming) hwy::FlushStream();
}

}  // namespace foothill
