#include "aicore/layout.h"

#include <fmt/format.h>

namespace foothill::aicore {

Layout::Layout(isa::KernelType type, int64_t blocks, const Soc& soc)
    : blocks_(blocks),
      blocks_at_once_(soc.vector_cores),
      uses_cube_(type != isa::KernelType::kVector && type != isa::KernelType::kVectorSynced),
      is_split_(soc.HasSplitCores()) {
  if (!uses_cube_ || !is_split_) return;
  cubes_ = 1;
  vectors_ = type == isa::KernelType::kOneToTwo ? 2 : type == isa::KernelType::kOneToOne ? 1 : 0;
  blocks_at_once_ = soc.cube_cores;
}

Units Layout::UnitsOf(int64_t core) const {
  return !is_split_ ? Units::kBoth : IsCube(core) ? Units::kCube : Units::kVector;
}

std::string Layout::NameInBlock(int64_t core) const {
  if (cubes_ == 0) return "";
  if (IsServer(core)) return "cube core for " + NameInBlock(core - Cores());
  return IsCube(core) ? "cube core" : fmt::format("vector core {}", PlaceOf(core));
}

std::string Layout::FullName(int64_t core) const {
  return fmt::format("block {}{}", BlockOf(core), IsMixed() ? "'s " + NameInBlock(core) : "");
}

}  // namespace foothill::aicore
