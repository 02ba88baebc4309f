// `foothill op build` puts this before an operator's kernel, and a call to its entry after.
#pragma once

#include "ascendc/kernel_operator.h"
#include "foothill/instances.h"

// These names are macros, as kernels compare ORIG_DTYPE_NAME and FORMAT_NAME with them in #if.
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_COMPLEX64 16
#define DT_COMPLEX128 17
#define DT_BF16 27
#define DT_UNDEFINED 28
#define DT_INT4 29
#define FORMAT_NCHW 0
#define FORMAT_NHWC 1
#define FORMAT_ND 2
#define FORMAT_NC1HWC0 3
#define FORMAT_FRACTAL_Z 4
#define FORMAT_HWCN 16
#define FORMAT_NDHWC 27
#define FORMAT_FRACTAL_NZ 29
#define FORMAT_NCDHW 30

// Ascend's device build drops an ASSERT unread, so kernels have some that lack `AscendC::`.
#ifndef FOOTHILL_NO_ASSERT
#undef ASSERT
#define ASSERT(...)                                                     \
  __extension__({                                                       \
    using namespace ::AscendC; /* NOLINT */                             \
    FoothillAssert(::foothill::isa::Here(), #__VA_ARGS__, __VA_ARGS__); \
  })
#endif

namespace foothill::isa {

// A template argument of whichever type the parameter has.
template <uint64_t kValue>
struct AnyNumber {
  template <class T>
  constexpr operator T() const {  // NOLINT(google-explicit-constructor)
    return static_cast<T>(kValue);
  }
};

// The entry is called by name, so that the launch can follow the call to infer the kernel's type.
template <auto kEntry, class... Parameters, size_t... kIndex>
void CallWith(void (* /*entry*/)(Parameters...), [[maybe_unused]] uint8_t* const* addresses,
              std::index_sequence<kIndex...> /*all*/) {
  kEntry(reinterpret_cast<Parameters>(addresses[kIndex])...);
}

template <size_t kTensors, auto kEntry, class... Parameters>
void CallEntry(void (*entry)(Parameters...), uint8_t* const* addresses) {
  static_assert(sizeof...(Parameters) <= kTensors + 2 && (std::is_pointer_v<Parameters> && ...),
                "an operator's entry takes an address for each input and output of its definition, "
                "then the workspace and the tiling data");
  RequireBoundary(kBoundaryVersion);
  CallWith<kEntry>(entry, addresses, std::index_sequence_for<Parameters...>());
}

}  // namespace foothill::isa
