// On x86-64 this file is compiled twice, since xxHash picks its vector code at compile time.
#include "archive/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace foothill::archive {

uint64_t HashWithAvx2(Bytes bytes, uint64_t seed);

#ifdef FOOTHILL_HASH_WITH_AVX2
uint64_t HashWithAvx2(Bytes bytes, uint64_t seed) {
#else
uint64_t Hash(Bytes bytes, uint64_t seed) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return HashWithAvx2(bytes, seed);
#endif
#endif
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace foothill::archive
