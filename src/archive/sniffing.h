// Finds floats in bytes of no known format. It uses integers only, so every machine decides alike.
#pragma once

#include "archive/formats/scanner.h"

namespace foothill::archive {

struct Texture {
  Coding coding = Coding::kZstd;  // or that of the floats
  size_t phase = 0;               // an element's offset in the file, modulo its size

  bool operator==(const Texture&) const = default;
};

struct SniffedRun {
  Texture texture;
  uint64_t end;  // UINT64_MAX if it goes on to the file's end
};

// Gives the bytes from `begin` on that look alike, or as many of them as one probe vouches for.
// `texture` is what the last call left there; it starts as null.
SniffedRun Sniff(Window& window, uint64_t begin, std::optional<Texture>& texture);

}  // namespace foothill::archive
