// Each value becomes an unsigned key with the same order, and the keys are sorted a byte at a time.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "engines/native/primitives.h"
#include "simd/lines.h"
#include "simd/scratch.h"

namespace foothill::native {
namespace {

template <class Key, class T>
Key SortKeyOf(T value) {
  constexpr Key kTopBit = Key{1} << (8 * sizeof(Key) - 1);
  if constexpr (std::is_integral_v<T>) {
    return static_cast<Key>(value) ^ kTopBit;
  } else {
    const Key bits = std::bit_cast<Key>(value + 0);  // The two zeros must be equal.
    const Key key = (bits & kTopBit) != 0 ? ~bits : bits | kTopBit;
    return std::isnan(value) ? ~Key{0} : key;
  }
}

// A key's place is the number of keys that go before it. Counting them has no branch to mispredict.
template <class Key>
void SortFewKeys(const Key* keys, int64_t length, int64_t* order) {
  for (int64_t i = 0; i < length; ++i) {
    uint32_t before = 0;
    for (int64_t j = 0; j < i; ++j) before += keys[j] <= keys[i] ? 1 : 0;
    for (int64_t j = i; j < length; ++j) before += keys[j] < keys[i] ? 1 : 0;
    order[before] = i;
  }
}

template <class Key, class Position>
void SortManyKeys(const Key* keys, int64_t length, int64_t* order) {
  struct Item {
    Key key;
    Position position;
  };
  const Scratch<Item> room(2 * length);
  Item* from = room.data();
  Item* to = from + length;
  std::array<std::array<Position, 256>, sizeof(Key)> counts{};
  const auto byte_of = [](Key key, size_t place) {
    return static_cast<uint8_t>(key >> (8 * place));
  };
  for (int64_t i = 0; i < length; ++i) {
    from[i] = {keys[i], static_cast<Position>(i)};
    for (size_t place = 0; place < sizeof(Key); ++place) ++counts[place][byte_of(keys[i], place)];
  }
  for (size_t place = 0; place < sizeof(Key); ++place) {
    auto& starts = counts[place];
    if (starts[byte_of(keys[0], place)] == static_cast<Position>(length)) continue;
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), Position{0});
    for (int64_t i = 0; i < length; ++i) to[starts[byte_of(from[i].key, place)]++] = from[i];
    std::swap(from, to);
  }
  for (int64_t i = 0; i < length; ++i) order[i] = static_cast<int64_t>(from[i].position);
}

template <class T, class Key>
void SortLines(const Lines& lines, int64_t length, bool is_descending) {
  constexpr int64_t kMostFewKeys = 64;
  const auto sort = length <= kMostFewKeys ? SortFewKeys<Key>
                    : length <= UINT32_MAX ? SortManyKeys<Key, uint32_t>
                                           : SortManyKeys<Key, uint64_t>;
  const Scratch<Key> keys(length);
  const Key flip = is_descending ? ~Key{0} : 0;
  for (int64_t line = 0; line < lines.count; ++line) {
    const T* values = lines.Of<T>(0, line);
    for (int64_t i = 0; i < length; ++i) keys[i] = SortKeyOf<Key>(values[i]) ^ flip;
    sort(keys.data(), length, lines.Of<int64_t>(1, line));
  }
}

}  // namespace

void Run(const SortStep& step, const BoundStep& bound) {
  const TensorView& in = bound.views[0];
  const bool is_wide = in.element_bytes == 8;
  const aclDataType dtype = is_wide ? in.dtype : IsFloating(in.dtype) ? ACL_FLOAT : ACL_INT32;
  const auto sort = dtype == ACL_FLOAT    ? SortLines<float, uint32_t>
                    : dtype == ACL_DOUBLE ? SortLines<double, uint64_t>
                    : dtype == ACL_INT32  ? SortLines<int32_t, uint32_t>
                                          : SortLines<int64_t, uint64_t>;
  ForEachLine({{in, dtype}, {bound.views[1], ACL_INT64, true}}, in.rank - 1, 32,
              [&](const Lines& lines) { sort(lines, in.dims[in.rank - 1], step.is_descending); });
}

}  // namespace foothill::native
