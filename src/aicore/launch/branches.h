// Finds where machine code goes next, for this machine's instruction set.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace foothill::aicore {

struct Branch {
  uintptr_t address;
  bool is_through_slot;  // The address is that of a word of the offset table, which has the target.
};

// Returns the calls and jumps of the code, which starts at `address`, unless they go through a
// register. It stops at an instruction that is cut short.
std::vector<Branch> BranchesIn(std::span<const uint8_t> code, uintptr_t address);

// If the code starts with a linker's stub, this returns the slot that the stub jumps through.
std::optional<uintptr_t> SlotOfStub(std::span<const uint8_t> code, uintptr_t address);

}  // namespace foothill::aicore
