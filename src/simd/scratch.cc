#include "simd/scratch.h"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "simd/prefetch.h"

namespace foothill {
namespace {

struct KeptBlock {
  uint8_t* data = nullptr;
  size_t size = 0;
};

// A kernel asks for its blocks in the same order each time, so the nth block in use is kept at n.
struct KeptBlocks {
  std::array<KeptBlock, 12> blocks{};
  size_t in_use = 0;
  bool is_registered = false;
};
constinit thread_local KeptBlocks kept_blocks;

// AddressSanitizer finds an overrun only of a block that has the exact size.
#if defined(__SANITIZE_ADDRESS__)
constexpr size_t kMostKeptBytes = 0;
#else
constexpr size_t kMostKeptBytes = size_t{4} << 20;
#endif

void FreeBlock(uint8_t* data) { operator delete (data, std::align_val_t{kCacheLine}); }

// A thread_local's destructor would run before the handlers of atexit, which may call operators.
pthread_key_t KeyThatFreesBlocks() {
  pthread_key_t key = 0;
  pthread_key_create(&key, [](void* /*value*/) {
    for (const KeptBlock& block : std::exchange(kept_blocks, {}).blocks) FreeBlock(block.data);
  });
  return key;
}
const pthread_key_t kBlocksKey = KeyThatFreesBlocks();

}  // namespace

ScratchBytes::ScratchBytes(size_t size) : size_(size) {
  KeptBlocks& kept = kept_blocks;
  if (kept.in_use < kept.blocks.size()) {
    KeptBlock& block = kept.blocks[kept.in_use];
    if (block.data != nullptr && block.size >= size) {
      size_ = block.size;
      data_ = std::exchange(block.data, nullptr);
    }
  }
  if (data_ == nullptr)
    data_ = static_cast<uint8_t*>(operator new (size, std::align_val_t{kCacheLine}));
  ++kept.in_use;
}

ScratchBytes::~ScratchBytes() {
  KeptBlocks& kept = kept_blocks;
  if (--kept.in_use >= kept.blocks.size() || size_ > kMostKeptBytes) {
    FreeBlock(data_);
    return;
  }
  if (!std::exchange(kept.is_registered, true)) pthread_setspecific(kBlocksKey, &kept);
  const KeptBlock smaller = std::exchange(kept.blocks[kept.in_use], {data_, size_});
  if (smaller.data != nullptr) FreeBlock(smaller.data);
}

}  // namespace foothill
