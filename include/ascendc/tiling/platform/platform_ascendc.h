// What a tiling function may ask about the product.
#pragma once

#include <cstdint>

namespace platform_ascendc {

enum class CoreMemType : uint8_t { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT };
enum class SocVersion : uint8_t {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND910_93,
  ASCEND950,
  RESERVED_VERSION
};

}  // namespace platform_ascendc

namespace fe {

struct PlatFormInfos {
  platform_ascendc::SocVersion version = platform_ascendc::SocVersion::RESERVED_VERSION;
  uint32_t vector_cores = 0;
  uint32_t cube_cores = 0;
  uint64_t unified_buffer_bytes = 0;
  uint64_t l1_bytes = 0;
  uint64_t l0_input_bytes = 0;
  uint64_t l0c_bytes = 0;
  uint64_t bias_bytes = 0;
};

}  // namespace fe

namespace platform_ascendc {

class PlatformAscendC {
 public:
  explicit PlatformAscendC(const fe::PlatFormInfos* facts)
      : facts_(facts == nullptr ? fe::PlatFormInfos() : *facts) {}

  SocVersion GetSocVersion() const { return facts_.version; }
  uint32_t GetCoreNum() const { return facts_.vector_cores; }
  uint32_t GetCoreNumAiv() const { return facts_.vector_cores; }
  uint32_t GetCoreNumAic() const { return facts_.cube_cores; }
  uint32_t GetLibApiWorkSpaceSize() const;
  const fe::PlatFormInfos& FoothillFacts() const { return facts_; }

  // Gives the number of blocks for that many slices of work, where each block has one cube core.
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    if (cube_cores == 0 || vector_cores < cube_cores) return slices;
    const uint32_t each = vector_cores / cube_cores;
    return (slices + each - 1) / each;
  }

  // The size is 0 for the memories that the virtual core lacks: L2, HBM and FB.
  void GetCoreMemSize(CoreMemType memory, uint64_t& bytes) const {
    const uint64_t sizes[] = {facts_.l0_input_bytes,
                              facts_.l0_input_bytes,
                              facts_.l0c_bytes,
                              facts_.l1_bytes,
                              0,
                              facts_.unified_buffer_bytes,
                              0,
                              0,
                              facts_.bias_bytes};
    bytes = memory > CoreMemType::BT ? 0 : sizes[static_cast<int>(memory)];
  }

 private:
  fe::PlatFormInfos facts_;
};

}  // namespace platform_ascendc

namespace foothill::isa {

constexpr uint32_t kSystemWorkspaceBytes = 16 << 20;

// Returns null for a name that is no product's. FOOTHILL_SOC, if set, takes the name's place.
__attribute__((visibility("default"))) platform_ascendc::PlatformAscendC* FindPlatform(
    const char* name);

}  // namespace foothill::isa

namespace platform_ascendc {

inline uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
  return foothill::isa::kSystemWorkspaceBytes;
}

class PlatformAscendCManager {
 public:
#ifdef FOOTHILL_BUILD_SOC
  static PlatformAscendC* GetInstance(const char* soc = FOOTHILL_BUILD_SOC){
#else
  static PlatformAscendC* GetInstance(const char* soc = nullptr) {
#endif
      return foothill::isa::FindPlatform(soc);
}
};  // namespace platform_ascendc

}  // namespace platform_ascendc
