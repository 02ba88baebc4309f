// Ascend C's qualifiers, and the names that its compiler knows without a header.
#pragma once

#include <cstdint>

#include "ascendc/kernel/isa_cube.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
#ifndef __global__  // foothill cc defines it as a mark, to find the entries by
#define __global__
#endif
// `foothill cc` finds a kernel's functions by these marks. Ascend's own CPU mode takes any C++.
#if defined(FOOTHILL_MARKS_FUNCTIONS) && !defined(ASCENDC_CPU_DEBUG)
#define __aicore__ foothill_for_core
#define __host_aicore__ foothill_for_core
#else
#define __aicore__
#define __host_aicore__
#endif
#define __vector__
#define __host__
#define __gm__
#define __ubuf__
#define __local_mem__
#define __cube__
#define __mix__(cube_cores, vector_cores)
#define __kfc_workspace__
#define __BLOCK_LOCAL__ thread_local

#ifndef __CCE_AICORE__
#define __CCE_AICORE__ 220
#endif
#if __CCE_AICORE__ == 220 && !defined(__DAV_C220_VEC__)
#define __DAV_C220_VEC__ 1
#endif
// NOLINTEND(bugprone-reserved-identifier)

#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX };

enum event_t : int {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7,
};

enum KernelMetaType {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
};

namespace foothill::isa {

// The launch finds this function among those that the entry can reach, wherever the call stands.
template <uint64_t kKey, KernelMetaType kType>
__attribute__((noinline)) void DeclareTypeOnce() {
  if constexpr (kType != KERNEL_TYPE_AIV_ONLY && kType != KERNEL_TYPE_MIX_AIV_1_0)
    MarkCubeCode<std::integral_constant<KernelMetaType, kType>>();
  DeclareType(kKey, static_cast<KernelType>(kType));
}

}  // namespace foothill::isa

#define FOOTHILL_PASTE(a, b) a##b
#define FOOTHILL_NUMBERED(name, number) FOOTHILL_PASTE(name, number)
#define KERNEL_TASK_TYPE(key, type)                                           \
  [[maybe_unused]] const bool FOOTHILL_NUMBERED(foothill_type, __COUNTER__) = \
      (::foothill::isa::DeclareTypeOnce<(key), (type)>(), true)
#define KERNEL_TASK_TYPE_DEFAULT(type) KERNEL_TASK_TYPE(::foothill::isa::kEveryKey, type)

namespace AscendC {

inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;

inline constexpr uint16_t ONE_BLK_SIZE = 32;
inline constexpr int32_t DEFAULT_C0_SIZE = 32;
inline constexpr int32_t BLOCK_CUBE = 16;

// These are the sizes on Atlas A2, whatever the product.
inline constexpr uint32_t TOTAL_UB_SIZE = 192 * 1024;
inline constexpr uint32_t TOTAL_VEC_LOCAL_SIZE = 184 * 1024;
inline constexpr uint32_t TOTAL_L1_SIZE = 512 * 1024;
inline constexpr uint32_t TOTAL_L0C_SIZE = 128 * 1024;

inline constexpr uint16_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr uint8_t ONE_REPEAT_FLOAT_SIZE = 64;
inline constexpr uint8_t ONE_REPEAT_HALF_SIZE = 128;
inline constexpr uint8_t B16_BYTE_SIZE = 2;
inline constexpr uint8_t B32_BYTE_SIZE = 4;
inline constexpr int32_t B16_DATA_NUM_PER_BLOCK = 16;
inline constexpr int32_t B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
inline constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr uint8_t MAX_REPEAT_TIMES = 255;
inline constexpr uint8_t BRCB_BROADCAST_NUMBER = 8;
inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;
inline constexpr uint64_t FULL_MASK = ~uint64_t{0};
inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

constexpr uint32_t GetVecLen() { return ONE_REPEAT_BYTE_SIZE; }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

}  // namespace AscendC

// Ascend's library leaks these, and kernels rely on it. From a namespace of their own they give way
// to a kernel's own in any named namespace; -DFOOTHILL_NO_LEAKED_NAMES makes room for a global one.
#if !defined(FOOTHILL_NO_LEAKED_NAMES) && !defined(PI) && !defined(TWO)
namespace foothill::leaked {
inline constexpr float PI = 3.14159265358979F;
inline constexpr int32_t TWO = 2;
}  // namespace foothill::leaked

namespace AscendC {
using namespace foothill::leaked;  // NOLINT(google-build-using-namespace)
}
#endif

// This was its name until 2023. It is no alias, as kernels of that time add their classes to it.
namespace tik2 {
using namespace AscendC;  // NOLINT(google-build-using-namespace)
}

namespace foothill::isa {

// Ascend compiles a kernel once for each kind of core. Here one build serves both, so the kind is
// known only at run time. A constant expression gets a vector core's, and `foothill cc` refuses
// that in a file with cube code.
struct CoreTypeVariable {
  // NOLINTBEGIN(google-explicit-constructor)
#if defined(__CCE_KT_TEST__) || defined(ASCENDC_CPU_DEBUG)
  operator int32_t() const { return CoreType(); }  // It is no constant in Ascend's CPU mode either.
#else
  constexpr operator int32_t() const {
    return __builtin_is_constant_evaluated() ? AscendC::AIV : CoreType();
  }
#endif
  // NOLINTEND(google-explicit-constructor)
};

}  // namespace foothill::isa

inline constexpr foothill::isa::CoreTypeVariable g_coreType{};

// These follow an `if`, and bring their own parentheses.
#define ASCEND_IS_AIV (::foothill::isa::CoreType() == ::AscendC::AIV)
#define ASCEND_IS_AIC (::foothill::isa::CoreType() == ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV (!ASCEND_IS_AIV)
#define ASCEND_IS_NOT_AIC (!ASCEND_IS_AIC)
