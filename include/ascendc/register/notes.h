// What the registering macros leave behind: a list, of which each library has its own. So two
// libraries can hold operators of one name, and `foothill op build` can read a folder's.
#pragma once

#include <cstddef>
#include <cstring>

namespace foothill::isa {

class Note;

extern "C" {
// NOLINTNEXTLINE(misc-definitions-in-headers): it is weak
__attribute__((weak, visibility("default"))) const Note* foothill_latest_note = nullptr;
}

class Note {
 public:
  enum class Kind : unsigned char { kDefinition, kFunctions, kTilingData };

  // The subject is a Registration, an OpFunctions or a TilingLayout, as the kind says.
  Note(Kind what, const char* name, const void* about) noexcept
      : kind(what), type(name), subject(about), earlier(foothill_latest_note) {
    foothill_latest_note = this;
  }
  ~Note() {
    const Note** link = &foothill_latest_note;
    while (*link != this) link = &(*link)->earlier;
    *link = earlier;
  }
  Note(const Note&) = delete;
  Note& operator=(const Note&) = delete;

  bool Is(Kind what, const char* name) const {
    return kind == what && std::strcmp(type, name) == 0;
  }

  Kind kind;
  const char* type;
  const void* subject;
  mutable const Note* earlier;
};

}  // namespace foothill::isa

#define FOOTHILL_JOINED(a, b) a##b
#define FOOTHILL_JOIN(a, b) FOOTHILL_JOINED(a, b)
