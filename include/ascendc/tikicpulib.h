// The CPU route: kernels run at once, on memory that the host may touch, with no ACL calls.
#pragma once

#include "ascendc/kernel_operator.h"
#include "ascendc/securec.h"

enum class KernelMode : uint8_t { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

using ::KernelMode;

// Returns null on failure, and aclGetRecentErrMsg says why.
inline void* GmAlloc(size_t bytes) { return isa::AllocateForCpu(bytes); }
inline void GmFree(void* address) { isa::FreeForCpu(address); }

// The mode holds for later kernels that have cube instructions and name no type of their own.
inline void SetKernelMode(KernelMode mode) {
  constexpr isa::KernelType kTypes[] = {isa::KernelType::kOneToTwo, isa::KernelType::kCube,
                                        isa::KernelType::kVector, isa::KernelType::kOneToOne};
  isa::SetCpuKernelType(kTypes[static_cast<size_t>(mode) % 4]);
}

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) ::foothill::isa::SetCpuTilingKey(key)

// There is no status to return, so a failed launch ends the program with status 1.
// NOLINTBEGIN(bugprone-macro-parentheses): a template's name cannot take them
#define ICPU_RUN_KF(kernel, blocks, ...)                                                           \
  ::foothill::isa::Prepare([=](auto foothill_take) -> decltype(foothill_take(                      \
                                                       kernel)) { return foothill_take(kernel); }, \
                           [=](auto... foothill_args) { kernel(foothill_args...); },               \
                           {::foothill::isa::Target::Route::kCpu,                                  \
                            {#kernel, ::foothill::isa::Here()},                                    \
                            kFoothillSoc,                                                          \
                            static_cast<int64_t>(blocks)})(__VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)
