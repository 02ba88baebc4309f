// The element types of model files, and what each format calls them.
#pragma once

#include <string_view>

#include "archive/format.h"

namespace foothill::archive {

struct FileDtype {
  std::string_view name;
  std::string_view in_safetensors;
  std::string_view in_numpy;    // after the byte order
  std::string_view in_pytorch;  // its storage class, or else its dtype
  size_t bytes;
  Coding coding = Coding::kZstd;
  int exponent_bits = 0;  // after the sign, unless they are all the bits
};

// Null if none has that spelling in that field.
const FileDtype* FindDtype(std::string_view FileDtype::*field, std::string_view spelling);

// For Options::dtype. Throws an Error that lists the good names.
Coding RawCodingNamed(std::string_view name);
std::string_view NameOf(Coding raw);

}  // namespace foothill::archive
