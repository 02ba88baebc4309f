#include "simd/result_table.h"

#include <algorithm>
#include <bit>
#include <list>
#include <mutex>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/result_table.cc"
#include <hwy/foreach_target.h>

#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {

void LookUp(const Run& run, const void* context) {
  const uint16_t* table = static_cast<const ResultTable*>(context)->data();
  const uint8_t* in = run.in[0];
  uint8_t* out = run.out;
  const size_t count = run.count;
  size_t i = 0;
  for (; i + 32 <= count; i += 32) {
    Prefetch(in + 2 * i, 1024);
#pragma GCC unroll 32
    for (size_t j = i; j < i + 32; ++j) StoreAs(table[LoadAs<uint16_t>(in + 2 * j)], out + 2 * j);
  }
  for (; i < count; ++i) StoreAs(table[LoadAs<uint16_t>(in + 2 * i)], out + 2 * i);
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill {
namespace {

constexpr int64_t kElementsWorthMaking = 1 << 17;
constexpr int64_t kElementsWorthFinding = 1 << 12;
constexpr size_t kTablesKept = 16;

struct Cached {
  decltype(UnaryKernel::function) function;
  std::array<uint32_t, 4> constants;  // as bits, which tell -0 from 0 and match a NaN
  std::shared_ptr<const ResultTable> table;
};

// Only running tasks take this lock, and a fork waits for those.
std::mutex cache_mutex;
auto& cache = *new std::list<Cached>;  // the latest to be used comes first

std::shared_ptr<const ResultTable> MakeTable(UnaryKernel kernel, const Constants& constants) {
  auto table = std::make_shared<ResultTable>();
  std::iota(table->begin(), table->end(), uint16_t{0});
  auto* bytes = reinterpret_cast<uint8_t*>(table->data());
  kernel.function({{bytes}, bytes, table->size()}, &constants);
  return table;
}

}  // namespace

std::shared_ptr<const ResultTable> ResultTableFor(UnaryKernel kernel, const Constants& constants, int64_t count) {
  if (count < kElementsWorthFinding) return nullptr;
  const auto bits = std::bit_cast<decltype(Cached::constants)>(constants);
  const std::lock_guard lock(cache_mutex);
  const auto found = std::ranges::find_if(cache, [&](const Cached& cached) {
    return cached.function == kernel.function && cached.constants == bits;
  });
  if (found != cache.end()) {
    cache.splice(cache.begin(), cache, found);
  } else if (count >= kElementsWorthMaking) {
    cache.push_front({kernel.function, bits, MakeTable(kernel, constants)});
    if (cache.size() > kTablesKept) cache.pop_back();
  } else {
    return nullptr;
  }
  return cache.front().table;
}

HWY_EXPORT(LookUp);

RunKernel LookUpKernel(const ResultTable& table) { return {HWY_DYNAMIC_DISPATCH(LookUp), &table}; }

}  // namespace foothill
#endif
