// The one table of instructions, which the checks and the timeline both read. docs/rules.md and
// docs/timing.md give the sources.
#pragma once

#include <string_view>

#include "ascendc/kernel/isa.h"
#include "base/soc.h"

namespace foothill::aicore {

// Every library function needs at least a repeat; how much more is not known. The host's
// Get...TmpSize functions give this size.
inline constexpr int64_t kLeastScratch = 256;

using Types = uint32_t;  // a bit for each isa::Type
inline constexpr Types kEveryType = ~Types{0};

constexpr Types SetOf(isa::Type type) {
  return type == isa::Type::kOther ? 0 : Types{1} << static_cast<int>(type);
}

struct Instruction {
  enum Trait : uint8_t { kApart = 1, kTakesScratch = 2 };

  std::string_view name;
  Types types = kEveryType;
  // These are for each repeat: of 32-bit elements, and of narrower ones.
  double cycles = 1;
  double narrow_cycles = cycles;
  int traits = 0;
  std::string_view parts{};  // A library function costs what these instructions do.
  int depth = 1;             // the instructions that it runs, one after another

  bool IsBasic() const { return !name.empty() && parts.empty(); }
  bool Has(Trait trait) const { return (traits & trait) != 0; }

  // Too little is published about the 950 to hold it to any types.
  Types TypesOn(const Soc& soc) const { return soc.family == kAscend950 ? kEveryType : types; }
};

// An instruction that is not in the table takes every type, and one cycle for each repeat. `name`
// must be a literal.
const Instruction& InstructionNamed(const char* name);

Types AtomicTypes(const Soc& soc);
Types CastsFrom(isa::Type from, const Soc& soc);

}  // namespace foothill::aicore
