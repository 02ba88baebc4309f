// A bug found in a user's kernel or program.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace foothill {

enum class Kind : uint8_t {
  kGmBounds,
  kUbBounds,
  kUbCapacity,
  kAlignment,
  kQueue,
  kUninitialized,
  kPipeRace,
  kCoreRace,
  kDeadlock,
  kUnsupportedType,
  kCubeBounds,
  kCubeCapacity,
  kPosition,
  kFractal,
  kFlag,
  kMatmulUse,
  kLimit,
  kOverlap,
  kScratch,
  kCompiler,
  kUnwrittenOutput,
  kHostAccess,
  kMissingSync,
  kWrongMemory,
  kStreamRace,
  kLeak,
  kAssertion,
  kBadArgument,
  kNotSupported,  // Foothill's shortcoming, not the kernel's
  kCrash,
};

using KindSet = uint32_t;
inline constexpr KindSet kEveryKind = ~KindSet{0};
constexpr KindSet SetOf(Kind kind) { return KindSet{1} << static_cast<int>(kind); }

struct KindFacts {
  Kind kind;
  std::string_view name;
  std::string_view remedy;
};

std::span<const KindFacts> Kinds();
const KindFacts& FactsOf(Kind kind);

// Letter case does not matter.
std::optional<Kind> FindCheck(std::string_view name);
std::string CheckNames();

enum class Severity : uint8_t { kError, kWarning };

// Not an aggregate: nested in one, GCC 12 takes it for uninitialised when a later member throws.
struct Location {
  Location() = default;
  Location(std::string path, int line_number) : file(std::move(path)), line(line_number) {}

  std::string file;
  int line = 0;

  bool operator<(const Location& other) const {
    return std::tie(line, file) < std::tie(other.line, other.file);
  }
};

// Another place that has a part in it, such as the other side of a race.
struct Note {
  Location where;
  std::string text;
};

struct Finding {
  Kind kind = Kind::kBadArgument;
  Severity severity = Severity::kError;
  Location where{};
  std::string message{};
  std::optional<Note> note{};
  std::string remedy{};  // if empty, the kind's usual one
  std::string kernel{};  // empty for the host
  int64_t block = -1;
  int64_t count = 1;   // of times at this line
  std::string core{};  // which of the block's cores, unless it has only a vector core

  std::string_view Remedy() const { return remedy.empty() ? FactsOf(kind).remedy : remedy; }
};

}  // namespace foothill
