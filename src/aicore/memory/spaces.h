// A core's memories, and the routes between them.
#pragma once

#include <string>
#include <string_view>

#include "ascendc/kernel/isa.h"
#include "base/soc.h"

namespace foothill::aicore {

using isa::Space;

inline constexpr int64_t kLocalSpaces = 6;
inline constexpr int64_t kBlockBytes = 32;
inline constexpr int64_t kFractalRows = 16;
inline constexpr int64_t kFractalBytes = kFractalRows * kBlockBytes;

// An address is a number of memory, and an offset in it. The first kSpacesPerBank numbers are the
// kernel's own memories, and each further bank of them belongs to a Matmul object.
inline constexpr int kOffsetBits = 32;
inline constexpr int64_t kSpacesPerBank = 8;

constexpr int64_t OriginOf(Space space, int64_t bank = 0) {
  return (bank * kSpacesPerBank + static_cast<int64_t>(space)) << kOffsetBits;
}
constexpr Space SpaceOf(int64_t address) {
  return static_cast<Space>((address >> kOffsetBits) % kSpacesPerBank);
}
constexpr int64_t OffsetOf(int64_t address) { return address % (int64_t{1} << kOffsetBits); }
constexpr bool IsLibrarys(int64_t address) { return address >= OriginOf(Space::kUb, 1); }

std::string_view NameOf(Space space);
std::string_view WithArticle(Space space);  // for a sentence, as in "the UB" or "L1"
int64_t CapacityOf(Space space, const Soc& soc);

// A copy's operand in this memory starts on a multiple of this many bytes.
int64_t AlignmentOf(Space space);

// The units that a core has. A core of the older products has both.
enum class Units : uint8_t { kCube = 1, kVector = 2, kBoth = 3 };

constexpr bool Overlap(Units a, Units b) {
  return (static_cast<int>(a) & static_cast<int>(b)) != 0;
}

struct Route {
  Space from;
  Space to;
  isa::Pipe pipe;
  Units units;  // A core needs one of them.
  SocFamilies products = kEverySoc;
};

// Returns null if the product has no such route.
const Route* FindRoute(Space from, Space to, const Soc& soc);

}  // namespace foothill::aicore
