// The numbers and names at the front of a payload.
#pragma once

#include <string_view>

#include "archive/formats/scanner.h"
#include "archive/plane.h"
#include "base/bytes.h"

namespace foothill::archive {

template <class T>
T TakeNumber(Bytes& payload) {
  return LoadAs<T>(TakeFront(payload, sizeof(T)).data());
}

inline std::string_view TakeName(Bytes& payload) {
  return TextOf(TakeFront(payload, TakeNumber<uint16_t>(payload)));
}

template <class T>
void PutNumber(T number, uint8_t*& out) {
  StoreAs(number, out);
  out += sizeof number;
}

inline void PutName(std::string_view name, uint8_t*& out) {
  PutNumber(static_cast<uint16_t>(name.size()), out);
  out = std::ranges::copy(name, out).out;
}

}  // namespace foothill::archive
