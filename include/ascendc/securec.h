// The bounds-checked memory functions that Ascend's host code uses. They return 0 or an errno
// value.
#pragma once

#include <cerrno>
#include <cstring>

using errno_t = int;

#ifndef EOK
#define EOK 0
#endif

inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t count) {
  if (to == nullptr || from == nullptr) return EINVAL;
  if (count > room) return ERANGE;
  std::memmove(to, from, count);
  return EOK;
}

inline errno_t memset_s(void* to, size_t room, int value, size_t count) {
  if (to == nullptr) return EINVAL;
  std::memset(to, value, count < room ? count : room);
  return count > room ? ERANGE : EOK;
}
