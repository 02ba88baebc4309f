#include "simd/result_table.h"

#include <algorithm>
#include <bit>
#include <list>
#include <mutex>
#include <numeric>

#include "base/bytes.h"
#include "simd/prefetch.h"

namespace foothill {
namespace {

constexpr int64_t kElementsWorthMaking = 1 << 17;
constexpr int64_t kElementsWorthFinding = 1 << 12;
constexpr size_t kTablesKept = 32;

struct Cached {
  decltype(MapKernel::function) function;
  aclDataType dtype;
  std::array<uint32_t, 4> constants;  // as bits, which tell -0 from 0 and match a NaN
  std::shared_ptr<const ResultTable> table;
};

// Only running tasks take this lock, and a fork waits for those.
std::mutex cache_mutex;
auto& cache = *new std::list<Cached>;  // the latest to be used comes first

std::shared_ptr<const ResultTable> MakeTable(RunKernel kernel) {
  auto table = std::make_shared<ResultTable>();
  std::iota(table->begin(), table->end(), uint16_t{0});
  auto* bytes = reinterpret_cast<uint8_t*>(table->data());
  kernel.function({{bytes}, bytes, table->size()}, kernel.context);
  return table;
}

// Scalar loads are as quick as gathers here. Loading the indices in pairs and storing the results
// singly balances the load and store units.
void LookUp(const Run& run, const void* context) {
  constexpr ptrdiff_t kPrefetchDistance = 1024;
  const uint16_t* table = static_cast<const ResultTable*>(context)->data();
  const uint8_t* in = run.in[0];
  uint8_t* out = run.out;
  const size_t bytes = 2 * run.count;
  size_t at = 0;
  for (; at + kCacheLine <= bytes; at += kCacheLine) {
    PrefetchLines<kCacheLine>(in + at, kPrefetchDistance);
#pragma GCC unroll 16
    for (size_t i = 0; i < kCacheLine; i += 4) {
      const auto pair = LoadAs<uint32_t>(in + at + i);
      StoreAs(table[pair & 0xFFFF], out + at + i);
      StoreAs(table[pair >> 16], out + at + i + 2);
    }
  }
  for (; at < bytes; at += 2) StoreAs(table[LoadAs<uint16_t>(in + at)], out + at);
}

}  // namespace

std::shared_ptr<const ResultTable> ResultTableFor(const TableKey& key, RunKernel kernel,
                                                  int64_t count) {
  if (count < kElementsWorthFinding) return nullptr;
  const auto bits = std::bit_cast<decltype(Cached::constants)>(key.constants.floats);
  const std::lock_guard lock(cache_mutex);
  const auto found = std::ranges::find_if(cache, [&](const Cached& cached) {
    return cached.function == key.function && cached.dtype == key.dtype && cached.constants == bits;
  });
  if (found != cache.end()) {
    cache.splice(cache.begin(), cache, found);
  } else if (count >= kElementsWorthMaking) {
    cache.push_front({key.function, key.dtype, bits, MakeTable(kernel)});
    if (cache.size() > kTablesKept) cache.pop_back();
  } else {
    return nullptr;
  }
  return cache.front().table;
}

RunKernel LookUpKernel(const ResultTable& table) { return {LookUp, &table}; }

}  // namespace foothill
