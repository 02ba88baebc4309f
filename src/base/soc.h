// The Ascend products that Foothill can stand in for.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace foothill {

// One bit each, so that a support table is a set of them.
enum SocFamily : uint32_t {
  kAtlasA2 = 1 << 0,
  kAtlasA3 = 1 << 1,
  kAscend950 = 1 << 2,
  kAtlasInference = 1 << 3,
  kAtlasTraining = 1 << 4,
  kAtlas200I = 1 << 5,
};
using SocFamilies = uint32_t;

inline constexpr SocFamilies kEverySoc = ~SocFamilies{0};
inline constexpr SocFamilies kSocsWithBfloat16 = kAtlasA2 | kAtlasA3 | kAscend950;

struct Soc {
  std::string_view name;  // a literal, so it ends in a NUL
  SocFamily family;
  int vector_cores;
  int64_t unified_buffer_bytes;
  int cube_cores = 1;
  int64_t l1_bytes = 512 << 10;
  int64_t l0c_bytes = 128 << 10;
  int64_t l0_input_bytes = 64 << 10;  // each of L0A and L0B
  int64_t bias_bytes = 1 << 10;

  // On the older products, each core has both a cube unit and a vector unit.
  bool HasSplitCores() const { return (family & (kAtlasA2 | kAtlasA3 | kAscend950)) != 0; }
};

// The first is the default.
std::span<const Soc> Socs();

// In any letter case; null if there is none of that name.
const Soc* FindSoc(std::string_view name);

// The same for a name in a build script, which may be a sibling of a product that has a profile.
const Soc* FindSocOfBuild(std::string_view name);

// A family has a name for AddConfig and ASCEND_COMPUTE_UNIT, such as ascend910b.
std::string_view ConfigOf(const Soc& soc);
bool IsOfFamily(const Soc& soc, std::string_view config);

// The same as FindSocOfBuild, except that a family's name gives that family's first product.
const Soc* FindSocOfConfig(std::string_view name);

// As a list for a message.
std::string SocNames(SocFamilies families);

}  // namespace foothill
