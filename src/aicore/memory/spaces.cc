#include "aicore/memory/spaces.h"

#include <algorithm>

namespace foothill::aicore {
namespace {

using isa::Pipe;

struct SpaceFacts {
  std::string_view name;
  std::string_view in_a_sentence;
  int64_t Soc::*capacity;
  int64_t alignment;
};

constexpr SpaceFacts kSpaces[] = {
    {"UB", "the UB", &Soc::unified_buffer_bytes, kBlockBytes},
    {"L1", "L1", &Soc::l1_bytes, kBlockBytes},
    {"L0A", "L0A", &Soc::l0_input_bytes, kFractalBytes},
    {"L0B", "L0B", &Soc::l0_input_bytes, kFractalBytes},
    {"L0C", "L0C", &Soc::l0c_bytes, 64},
    {"C2", "the bias table", &Soc::bias_bytes, 64},
    {"GM", "GM", nullptr, 1},
};

constexpr SocFamilies kWithFixpipe = kAtlasA2 | kAtlasA3 | kAscend950 | kAtlas200I;
constexpr SocFamilies kWithOneCore = kAtlasInference | kAtlasTraining | kAtlas200I;

constexpr Route kRoutes[] = {
    {Space::kGm, Space::kUb, Pipe::kMte2, Units::kVector},
    {Space::kUb, Space::kGm, Pipe::kMte3, Units::kVector},
    {Space::kUb, Space::kUb, Pipe::kVector, Units::kVector},
    {Space::kGm, Space::kL1, Pipe::kMte2, Units::kCube},
    {Space::kGm, Space::kL0a, Pipe::kMte2, Units::kCube},
    {Space::kGm, Space::kL0b, Pipe::kMte2, Units::kCube},
    {Space::kL1, Space::kGm, Pipe::kMte3, Units::kCube},
    {Space::kL1, Space::kL0a, Pipe::kMte1, Units::kCube},
    {Space::kL1, Space::kL0b, Pipe::kMte1, Units::kCube},
    {Space::kL1, Space::kBias, Pipe::kMte1, Units::kCube, kWithFixpipe},
    {Space::kL0c, Space::kGm, Pipe::kFix, Units::kCube, kWithFixpipe},
    {Space::kL0c, Space::kL1, Pipe::kFix, Units::kCube, kWithFixpipe},
    {Space::kUb, Space::kL1, Pipe::kMte3, Units::kVector},
    {Space::kL1, Space::kUb, Pipe::kMte1, Units::kCube, kWithOneCore},
    {Space::kL0c, Space::kUb, Pipe::kVector, Units::kVector, kWithOneCore},
    {Space::kUb, Space::kL0c, Pipe::kVector, Units::kVector, kWithOneCore},
};

const SpaceFacts& FactsOfSpace(Space space) { return kSpaces[static_cast<size_t>(space)]; }

}  // namespace

std::string_view NameOf(Space space) { return FactsOfSpace(space).name; }
std::string_view WithArticle(Space space) { return FactsOfSpace(space).in_a_sentence; }
int64_t CapacityOf(Space space, const Soc& soc) { return soc.*FactsOfSpace(space).capacity; }
int64_t AlignmentOf(Space space) { return FactsOfSpace(space).alignment; }

const Route* FindRoute(Space from, Space to, const Soc& soc) {
  const Route* found = std::ranges::find_if(kRoutes, [&](const Route& route) {
    return route.from == from && route.to == to && (route.products & soc.family) != 0;
  });
  return found == std::end(kRoutes) ? nullptr : found;
}

}  // namespace foothill::aicore
