#include "simd/converters.h"

#include <limits>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/converters.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/cast-inl.h"
#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

template <class Format>
concept IsHalf = std::is_class_v<Format>;

template <class T>
constexpr size_t kSizeOf = IsHalf<T> ? 2 : sizeof(T);

// Whole cache lines of every dtype.
constexpr size_t kGroup = 64;

// The compiler vectorises the plain loop. The 16-bit floats go by way of float.
template <class From, class To>
HWY_NOINLINE void ConvertGroups(const uint8_t* __restrict from, uint8_t* __restrict to,
                                size_t groups) {
  const size_t count = groups * kGroup;
  constexpr size_t kLanes = sizeof(Floats) / sizeof(float);
  if constexpr (IsHalf<From> && std::is_same_v<To, float>) {
    for (size_t group = 0; group < count; group += kGroup) {
      PrefetchLines<2 * kGroup>(from + 2 * group, 4096);
#pragma GCC unroll 4
      for (size_t i = group; i < group + kGroup; i += kLanes)
        StoreBytes(From::Load(from + 2 * i), to + 4 * i);
    }
  } else if constexpr (std::is_same_v<From, float> && IsHalf<To>) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i += 2 * kLanes)
      StoreBytes(To::Pack(LoadBytes(df, from + 4 * i), LoadBytes(df, from + 4 * (i + kLanes))),
                 to + 2 * i);
  } else if constexpr (IsHalf<From> || IsHalf<To>) {
    HWY_ALIGN uint8_t floats[kGroup * sizeof(float)];
    for (size_t i = 0; i < count; i += kGroup) {
      ConvertGroups<From, float>(from + i * kSizeOf<From>, floats, 1);
      ConvertGroups<float, To>(floats, to + i * kSizeOf<To>, 1);
    }
  } else {
    for (size_t i = 0; i < count; ++i)
      StoreAs(Converted<To>(LoadAs<From>(from + i * sizeof(From))), to + i * sizeof(To));
  }
}

using GroupConverter = void (*)(const uint8_t* from, uint8_t* to, size_t groups);

HWY_NOINLINE void ConvertRun(const Run& run, GroupConverter convert, size_t from_bytes,
                             size_t to_bytes) {
  constexpr ptrdiff_t kPrefetchDistance = 1024;
  alignas(kCacheLine) uint8_t padded[kGroup * sizeof(uint64_t)];
  alignas(kCacheLine) uint8_t results[kGroup * sizeof(uint64_t)];
  const auto convert_few = [&](size_t first, size_t count) {
    if (count == 0) return;
    std::memset(padded, 0, kGroup * from_bytes);
    std::memcpy(padded, run.in[0] + first * from_bytes, count * from_bytes);
    convert(padded, results, 1);
    std::memcpy(run.out + first * to_bytes, results, count * to_bytes);
  };
  const bool streams =
      run.stores == Stores::kStreaming && run.count >= kGroup && AddressOf(run.out) % to_bytes == 0;

  size_t done = streams ? -AddressOf(run.out) % kCacheLine / to_bytes : 0;
  convert_few(0, done);
  if (!streams && run.in[0] != run.out) {
    convert(run.in[0], run.out, run.count / kGroup);
    done = run.count / kGroup * kGroup;
  }
  for (; done + kGroup <= run.count; done += kGroup) {
    const uint8_t* from = run.in[0] + done * from_bytes;
    uint8_t* to = run.out + done * to_bytes;
    for (size_t line = 0; line < from_bytes; ++line)
      PrefetchLines<kCacheLine>(from + line * kCacheLine, kPrefetchDistance);
    convert(from, results, 1);
    for (size_t at = 0; at < kGroup * to_bytes; at += kVectorBytes) {
      StoreVectors(std::array{LoadBytes(du, results + at)}, to + at,
                   streams ? Stores::kStreaming : Stores::kCached);
    }
  }
  convert_few(done, run.count - done);
}

template <class From, class To>
void Convert(const Run& run, const void* /*context*/) {
  ConvertRun(run, ConvertGroups<From, To>, kSizeOf<From>, kSizeOf<To>);
}

// In the order of kNumberDtypes.
template <class From, class... To>
constexpr std::array<Converter, sizeof...(To)> kConvertersFrom = {[] {
  if constexpr (std::is_same_v<From, To>) {
    return Converter{};
  } else {
    return Converter{Convert<From, To>};
  }
}()...};

template <class... Types>
constexpr std::array kEveryPair = {kConvertersFrom<Types, Types...>...};

struct Unchanged {
  HWY_INLINE Uints operator()(Uints bits) const { return bits; }
};

template <size_t kElementBytes>
void Copy(const Run& run, const void* /*context*/) {
  if (run.stores == Stores::kStreaming) return MapRun(run, kElementBytes, InBits<Unchanged>({}));
  std::memmove(run.out, run.in[0], run.count * kElementBytes);
}

// In squares of 16-byte vectors. Each round interleaves the first half of a square with the second.
template <class T>
void TransposeOf(const uint8_t* from, int64_t column_step, uint8_t* to, int64_t row_step,
                 int64_t rows, int64_t columns) {
  const hn::Full128<T> d;
  constexpr int64_t kSide = 16 / sizeof(T);
  for (int64_t column = 0; column < columns; column += kSide) {
    for (int64_t row = 0; row < rows; row += kSide) {
      std::array<hn::Vec<decltype(d)>, kSide> square;
#pragma GCC unroll 8
      for (int64_t i = 0; i < kSide; ++i)
        square[i] = LoadBytes(d, from + (column + i) * column_step + row * int64_t{sizeof(T)});
#pragma GCC unroll 3
      for (int64_t round = 1; round < kSide; round *= 2) {
        const auto before = square;
#pragma GCC unroll 4
        for (int64_t i = 0; i < kSide / 2; ++i) {
          square[2 * i] = hn::InterleaveLower(d, before[i], before[i + kSide / 2]);
          square[2 * i + 1] = hn::InterleaveUpper(d, before[i], before[i + kSide / 2]);
        }
      }
#pragma GCC unroll 8
      for (int64_t i = 0; i < kSide; ++i)
        StoreBytes(square[i], to + (row + i) * row_step + column * int64_t{sizeof(T)});
    }
  }
}

}  // namespace

void TransposeAny(int64_t bytes, const uint8_t* from, int64_t column_step, uint8_t* to,
                  int64_t row_step, int64_t rows, int64_t columns) {
  const auto transpose = bytes == 1   ? TransposeOf<uint8_t>
                         : bytes == 2 ? TransposeOf<uint16_t>
                         : bytes == 4 ? TransposeOf<uint32_t>
                                      : TransposeOf<uint64_t>;
  transpose(from, column_step, to, row_step, rows, columns);
}

void StreamPackedRows(const uint8_t* from, int64_t row_bytes, uint8_t* to, int64_t row_step,
                      int64_t rows) {
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t at = 0; at < row_bytes; at += int64_t{kVectorBytes}) {
      StoreVectors(std::array{LoadBytes(du, from + row * row_bytes + at)}, to + row * row_step + at,
                   Stores::kStreaming);
    }
  }
}

Converter ConverterAt(size_t from, size_t to) {
  return kEveryPair<float, Fp16, Bf16, double, int8_t, int16_t, int32_t, int64_t, uint8_t,
                    Truth>[from][to];
}

Converter Copier(int64_t bytes) {
  return bytes == 1 ? Copy<1> : bytes == 2 ? Copy<2> : bytes == 4 ? Copy<4> : Copy<8>;
}

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "base/dtype.h"

namespace foothill {

HWY_EXPORT(ConverterAt);
HWY_EXPORT(Copier);
HWY_EXPORT(StreamPackedRows);
HWY_EXPORT(TransposeAny);

void Transpose(int64_t element_bytes, const uint8_t* from, int64_t column_step, uint8_t* to,
               int64_t row_step, int64_t rows, int64_t columns) {
  HWY_DYNAMIC_DISPATCH(TransposeAny)(element_bytes, from, column_step, to, row_step, rows, columns);
}

void StreamRows(const uint8_t* from, int64_t row_bytes, uint8_t* to, int64_t row_step,
                int64_t rows) {
  HWY_DYNAMIC_DISPATCH(StreamPackedRows)(from, row_bytes, to, row_step, rows);
}

Converter ConverterFor(aclDataType from, aclDataType to) {
  const auto position = [](aclDataType dtype) {
    return static_cast<size_t>(std::ranges::find(kNumberDtypes, dtype) - kNumberDtypes.begin());
  };
  return HWY_DYNAMIC_DISPATCH(ConverterAt)(position(from), position(to));
}

Converter CopierFor(int64_t element_bytes) { return HWY_DYNAMIC_DISPATCH(Copier)(element_bytes); }

}  // namespace foothill
#endif
