// Printing and assertions. What the blocks print comes out in block order.
#pragma once

#include <cassert>
#include <cstdio>

#include "ascendc/kernel/tensor.h"

namespace foothill::isa {

template <class T>
Printed Printable(const T& value) {
  using Kind = Printed::Kind;
  if constexpr (std::is_convertible_v<T, const char*>) {
    return {Kind::kText, /*integer=*/0, /*real=*/0, value};
  } else if constexpr (std::is_convertible_v<T, const void*>) {
    return {Kind::kPointer, /*integer=*/0, /*real=*/0, value};
  } else if constexpr (std::is_floating_point_v<T> || kIsShortFloat<T>) {
    return {Kind::kReal, /*integer=*/0, static_cast<double>(value)};
  } else if constexpr (std::is_unsigned_v<T>) {
    return {sizeof(T) > 4 ? Kind::kUnsignedLong : Kind::kUnsigned, value};
  } else {
    const bool is_long = sizeof(T) > 4 || std::is_class_v<T>;
    return {is_long ? Kind::kLong : Kind::kInt, static_cast<uint64_t>(static_cast<int64_t>(value))};
  }
}

// Converts a value to a type that a variadic C function can take.
template <class T>
auto Promoted(T value) {
  if constexpr (kIsShortFloat<T>) {
    return static_cast<double>(value);
  } else {
    return value;
  }
}

// This wrapper lets a variadic function take its caller's line.
struct Format {
  // NOLINTNEXTLINE(google-explicit-constructor)
  Format(const char* format, Site caller = Here()) : text(format), site(caller) {}

  const char* text;
  Site site;
};

template <class... Args>
int PrintFormatted(Format format, const Args&... args) {
  // Host code also gets here, in a file that opens the AscendC namespace.
  if constexpr (sizeof...(Args) > 0) {
    if (!InKernel()) return std::printf(format.text, Promoted(args)...);
  }
  const Printed printed[] = {Printable(args)..., {}};
  return Print({"printf", format.site}, {format.text, printed, sizeof...(Args)});
}

template <class... Args>
[[noreturn]] void FailWith(Site site, const char* condition, const char* format,
                           const Args&... args) {
  const Printed printed[] = {Printable(args)..., {}};
  FailAssertion({"assert", site}, condition, {format, printed, sizeof...(Args)});
}

// The C library's printf cannot take a half, so this one is both global and AscendC's.
namespace with_half {
template <class... Args, std::enable_if_t<(kIsShortFloat<Args> || ...), int> = 0>
int printf(const char* format, Args... args) {
  return PrintFormatted(format, args...);
}
}  // namespace with_half

}  // namespace foothill::isa

namespace AscendC {

// Each argument prints by its own type, so %d takes any integer, and %f a half.
template <class... Args, std::enable_if_t<!(isa::kIsShortFloat<Args> || ...), int> = 0>
int printf(const char* format, Args... args) {
  return isa::PrintFormatted(format, args...);
}
using isa::with_half::printf;

template <class... Args>
int PRINTF(isa::Format format, Args... args) {
  return isa::PrintFormatted(format, args...);
}

template <class T, template <class> class Tensor>
void DumpTensor(const Tensor<T>& tensor, uint32_t tag, int64_t count, const ShapeInfo& shape = {},
                isa::Site site = isa::Here()) {
  isa::DumpTensor({"DumpTensor", site}, tensor.endpoint(), tag, count,
                  shape.shapeDim == 0 ? 0 : shape.shape[shape.shapeDim - 1]);
}

template <class T, template <class> class Tensor>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t tag, uint32_t offset, int64_t count,
                     isa::Site site = isa::Here()) {
  DumpTensor(tensor[offset], tag, count, {}, site);
}

[[noreturn]] inline void Trap(isa::Site site = isa::Here()) {
  isa::FailWith(site, nullptr, "Trap was called");
}

// The assertion macros expand to this, so that `AscendC::assert(...)` works too.
template <class Condition, class... Args>
constexpr void FoothillAssert(isa::Site site, const char* text, const Condition& condition,
                              const char* format = "", const Args&... args) {
  if (!static_cast<bool>(condition) && !isa::WaivesAssertion({"assert", site}))
    isa::FailWith(site, *format == '\0' ? text : nullptr, format, args...);
}
constexpr void FoothillAssert() {}

}  // namespace AscendC

using AscendC::FoothillAssert;
using AscendC::PRINTF;
using foothill::isa::with_half::printf;

enum KernelLogLevel { KERNEL_DEBUG, KERNEL_INFO, KERNEL_WARN, KERNEL_ERROR };

#define KERNEL_LOG(level, ...) ((void)(level), (void)PRINTF(__VA_ARGS__), (void)PRINTF("\n"))

#ifdef FOOTHILL_NO_ASSERT
#define ASSERT(...) FoothillAssert()
#else
#define ASSERT(...) FoothillAssert(::foothill::isa::Here(), #__VA_ARGS__, __VA_ARGS__)
#endif
#define ascendc_assert(...) ASSERT(__VA_ARGS__)

#define ASCENDC_ASSERT(condition, ...)                                                            \
  do {                                                                                            \
    if (!(condition) && !::foothill::isa::WaivesAssertion({"assert", ::foothill::isa::Here()})) { \
      __VA_ARGS__;                                                                                \
      ::foothill::isa::FailWith(::foothill::isa::Here(), #condition, "");                         \
    }                                                                                             \
  } while (false)

// Ascend's assert may take a message, and stops the launch, not the program.
#define FOOTHILL_KERNEL_ASSERT(...) \
  FoothillAssert(::foothill::isa::Here(), #__VA_ARGS__, __VA_ARGS__)
#include "ascendc/assert.h"
