#include "simd/converters.h"

#include <limits>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/converters.cc"
#include <hwy/foreach_target.h>

#include "simd/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

// Any byte but 0 is true.
enum class Truth : uint8_t {};

template <class Format>
concept IsHalf = std::is_class_v<Format>;

template <class T>
constexpr size_t kSizeOf = IsHalf<T> ? 2 : sizeof(T);

// Whole cache lines of every dtype.
constexpr size_t kGroup = 64;

template <class To, class From>
HWY_INLINE To Converted(From value) {
  if constexpr (std::is_same_v<From, Truth>) {
    return static_cast<To>(static_cast<uint8_t>(value != Truth{} ? 1 : 0));
  } else if constexpr (std::is_same_v<To, Truth>) {
    return static_cast<Truth>(value != 0 ? 1 : 0);
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Whole = std::conditional_t<sizeof(To) == 8, int64_t, int32_t>;
    constexpr auto kLimit = -static_cast<From>(std::numeric_limits<Whole>::min());
    const auto inside = static_cast<Whole>(value > -kLimit && value < kLimit ? value : 0);
    return static_cast<To>(value >= kLimit ? std::numeric_limits<Whole>::max() : value <= -kLimit ? std::numeric_limits<Whole>::min() : inside);
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): int8 is a number
  }
}

// The compiler vectorises the plain loop. The 16-bit floats go by way of float.
template <class From, class To>
HWY_NOINLINE void ConvertGroup(const uint8_t* __restrict from, uint8_t* __restrict to) {
  constexpr size_t kLanes = sizeof(Floats) / sizeof(float);
  if constexpr (IsHalf<From> && std::is_same_v<To, float>) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kGroup; i += kLanes) StoreBytes(From::Load(from + 2 * i), to + 4 * i);
  } else if constexpr (std::is_same_v<From, float> && IsHalf<To>) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kGroup; i += 2 * kLanes) StoreBytes(To::Pack(LoadBytes(df, from + 4 * i), LoadBytes(df, from + 4 * (i + kLanes))), to + 2 * i);
  } else if constexpr (IsHalf<From> || IsHalf<To>) {
    HWY_ALIGN uint8_t floats[kGroup * sizeof(float)];
    ConvertGroup<From, float>(from, floats);
    ConvertGroup<float, To>(floats, to);
  } else {
    for (size_t i = 0; i < kGroup; ++i) StoreAs(Converted<To>(LoadAs<From>(from + i * sizeof(From))), to + i * sizeof(To));
  }
}

using GroupConverter = void (*)(const uint8_t* from, uint8_t* to);

HWY_NOINLINE void ConvertRun(const Run& run, GroupConverter convert, size_t from_bytes, size_t to_bytes) {
  constexpr ptrdiff_t kPrefetchDistance = 1024;
  alignas(kCacheLine) uint8_t padded[kGroup * sizeof(uint64_t)];
  alignas(kCacheLine) uint8_t results[kGroup * sizeof(uint64_t)];
  const auto convert_few = [&](size_t first, size_t count) {
    if (count == 0) return;
    std::memset(padded, 0, kGroup * from_bytes);
    std::memcpy(padded, run.in[0] + first * from_bytes, count * from_bytes);
    convert(padded, results);
    std::memcpy(run.out + first * to_bytes, results, count * to_bytes);
  };
  const bool streams = run.stores == Stores::kStreaming && run.count >= kGroup && AddressOf(run.out) % to_bytes == 0;
  const bool is_direct = !streams && run.in[0] != run.out;
  size_t done = streams ? -AddressOf(run.out) % kCacheLine / to_bytes : 0;
  convert_few(0, done);
  for (; done + kGroup <= run.count; done += kGroup) {
    const uint8_t* from = run.in[0] + done * from_bytes;
    uint8_t* to = run.out + done * to_bytes;
    for (size_t line = 0; line < from_bytes; ++line) PrefetchLines<kCacheLine>(from + line * kCacheLine, kPrefetchDistance);
    convert(from, is_direct ? to : results);
    for (size_t at = 0; !is_direct && at < kGroup * to_bytes; at += kVectorBytes) {
      StoreVectors(std::array{LoadBytes(du, results + at)}, to + at, streams ? Stores::kStreaming : Stores::kCached);
    }
  }
  convert_few(done, run.count - done);
}

template <class From, class To>
void Convert(const Run& run, const void* /*context*/) {
  ConvertRun(run, ConvertGroup<From, To>, kSizeOf<From>, kSizeOf<To>);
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

}  // namespace

Converter ConverterAt(size_t from, size_t to) {
  return kEveryPair<float, Fp16, Bf16, double, int8_t, int16_t, int32_t, int64_t, uint8_t, Truth>[from][to];
}

Converter Copier(int64_t bytes) { return bytes == 1 ? Copy<1> : bytes == 2 ? Copy<2> : bytes == 4 ? Copy<4> : Copy<8>; }

}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "base/dtype.h"

namespace foothill {

HWY_EXPORT(ConverterAt);
HWY_EXPORT(Copier);

Converter ConverterFor(aclDataType from, aclDataType to) {
  const auto position = [](aclDataType dtype) { return static_cast<size_t>(std::ranges::find(kNumberDtypes, dtype) - kNumberDtypes.begin()); };
  return HWY_DYNAMIC_DISPATCH(ConverterAt)(position(from), position(to));
}

Converter CopierFor(int64_t element_bytes) { return HWY_DYNAMIC_DISPATCH(Copier)(element_bytes); }

}  // namespace foothill
#endif
