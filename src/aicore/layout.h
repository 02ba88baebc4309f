// Which cores make up a block, and how the cores of a launch are numbered.
#pragma once

#include <string>

#include "aicore/memory/spaces.h"
#include "ascendc/kernel/isa_cube.h"

namespace foothill::aicore {

// The cores are numbered block by block, and a block's cube core comes first. The numbers from
// Cores() on stand for the cube cores as they serve each of those, in the same order.
class Layout {
 public:
  Layout(isa::KernelType type, int64_t blocks, const Soc& soc);

  int64_t cubes() const { return cubes_; }  // in each block
  int64_t vectors() const { return vectors_; }
  bool IsMixed() const { return cubes_ > 0 && vectors_ > 0; }
  bool UsesCube() const { return uses_cube_; }

  int64_t PerBlock() const { return cubes_ + vectors_; }
  int64_t Cores() const { return blocks_ * PerBlock(); }
  int64_t BlocksAtOnce() const { return blocks_at_once_; }

  bool IsServer(int64_t core) const { return core >= Cores(); }
  int64_t BlockOf(int64_t core) const { return core % Cores() / PerBlock(); }
  bool IsCube(int64_t core) const { return IsServer(core) || core % PerBlock() < cubes_; }
  Units UnitsOf(int64_t core) const;

  // These two count the cores of the same kind in the core's block.
  int64_t PlaceOf(int64_t core) const { return IsCube(core) ? 0 : core % PerBlock() - cubes_; }
  int64_t PeersOf(int64_t core) const { return IsCube(core) ? cubes_ : vectors_; }

  int64_t CubeOf(int64_t block) const { return block * PerBlock(); }
  int64_t VectorOf(int64_t block, int64_t place) const { return CubeOf(block) + cubes_ + place; }

  // The name is like "vector core 1". It is empty where a block is one vector core.
  std::string NameInBlock(int64_t core) const;
  std::string FullName(int64_t core) const;

 private:
  int64_t blocks_;
  int64_t cubes_ = 0;
  int64_t vectors_ = 1;
  int64_t blocks_at_once_;
  bool uses_cube_;
  bool is_split_;
};

}  // namespace foothill::aicore
