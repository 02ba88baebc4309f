// What is read from a preprocessed kernel, and added to it.
#pragma once

#include <set>

#include "opbuild/definitions.h"
#include "opbuild/toolchain.h"

namespace foothill::opbuild {

// What its TILING_KEY_IS name. None, if one of them is more than a number.
std::set<uint64_t> KeysIn(std::string_view preprocessed);

// Whether they are the same but for letter case and underscores.
bool AreAlike(std::string_view a, std::string_view b);

// Adds an isa::Enter, as the unit's only symbol. It calls the entry of that name, or the only one.
void AddEnter(Preprocessed& kernel, const std::string& entry_name, size_t tensors,
              bool imitates_clang);

// The header that comes before the kernel, with the host's tiling structs.
std::string PreludeOf(const DefinedOperator& op);

}  // namespace foothill::opbuild
