// Ascend C's qualifiers, and the names that its compiler knows without a header.
#pragma once

#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier)
#ifndef __global__  // foothill cc defines it as a mark, to find the entries by
#define __global__
#endif
#define __aicore__
#define __vector__
#define __host__
#define __host_aicore__
#define __gm__
#define __ubuf__
#define __local_mem__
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

#define KERNEL_TASK_TYPE_DEFAULT(type)             \
  static_assert((type) <= KERNEL_TYPE_MIX_AIV_1_0, \
                "Foothill does not support kernels that mix cube and vector cores")
#define KERNEL_TASK_TYPE(key, type) KERNEL_TASK_TYPE_DEFAULT(type)

namespace AscendC {

inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;

inline constexpr uint16_t ONE_BLK_SIZE = 32;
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

// Every block runs on a vector core. These follow an `if`, and bring their own parentheses.
inline constexpr int32_t g_coreType = AscendC::AIV;
#define ASCEND_IS_AIV constexpr(g_coreType == ::AscendC::AIV)
#define ASCEND_IS_AIC constexpr(g_coreType == ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
