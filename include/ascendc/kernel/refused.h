// Ascend's compiler refuses some C++ in a kernel, which the host's compiler accepts. Such a line
// says so as it runs, and so host code is never reported.
#pragma once

#include "ascendc/kernel/isa.h"

namespace foothill::isa {

enum class Refused : uint8_t {
  kHalfArithmetic,
  kBfloat16Arithmetic,
  kBfloat16Cast,
  kUnsignedCast,
  kDouble,
  kHostCode,
};

// This does nothing outside a kernel. It is weak, since a program may use `half` without Foothill's
// library.
[[gnu::weak, gnu::visibility("default")]] void ReachRefused(Refused what, Site site);

constexpr void NoteRefused(Refused what, Site site = Here()) {
  if (__builtin_is_constant_evaluated()) return;
  void (*const reach)(Refused, Site) = ReachRefused;
  if (reach != nullptr) reach(what, site);
}

// A statement that calls a function of the host's name puts its line here. Another function may
// have that name, so it is the host's function that reports the line, if it is entered.
inline thread_local Site line_of_call = Here();

constexpr void NoteCall(Site site = Here()) {
  if (!__builtin_is_constant_evaluated()) line_of_call = site;
}

inline void NoteHostFunction() { NoteRefused(Refused::kHostCode, line_of_call); }

// `foothill cc` puts one of these and a comma before the operand of a cast.
template <class To>
struct CastMark {
  bool is_constant;
  Site site;
};

template <class To>
constexpr CastMark<To> MarkCast(bool is_constant, Site site = Here()) {
  return {is_constant, site};
}

}  // namespace foothill::isa
