// How an instruction stops its block.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>

#include "aicore/memory/spaces.h"
#include "ascendc/kernel/isa.h"
#include "base/dtype.h"
#include "base/error.h"
#include "base/finding.h"

namespace foothill::aicore {

// The message goes on from the instruction's name, as in "reads 8 bytes...".
struct Fault {
  Kind kind;
  std::string message;
  std::optional<Note> note{};
  std::string_view remedy{};
};

// This exception stops a block that waits for a block that has already been reported, or whose
// launch is aborted.
struct Abandoned {};

[[noreturn]] void ThrowFault(Kind kind, fmt::string_view format, fmt::format_args arguments);

template <class... Args>
[[noreturn]] void Stop(Kind kind, fmt::format_string<const Args&...> format, const Args&... args) {
  ThrowFault(kind, TextOfFormat(format), fmt::make_format_args(args...));
}

// Stops the block unless least <= value <= most.
void RequireWithin(std::string_view name, int64_t value, int64_t least, int64_t most);

// No count may pass this, so that products of a few cannot overflow.
inline constexpr int64_t kMostElements = int64_t{1} << 40;

// Clang puts ./ before the name of a header in the current folder, and GCC does not.
inline Location LocationOf(const isa::Site& site) {
  return {site.file + (std::string_view(site.file).starts_with("./") ? 2 : 0), site.line};
}

// Stops the block unless the instruction has a form for this type.
void RequireType(bool allowed, isa::Element element);

// Stops the block unless an element has 1, 2, 4 or 8 bytes to itself.
void RequireLane(isa::Element element);

std::string NameOf(isa::Element element);
std::string_view NameOf(isa::Pipe pipe);

}  // namespace foothill::aicore
