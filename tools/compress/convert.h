// `foothill compress`, `decompress` and `verify`, on a file, a folder or a pipe.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace foothill::files {

struct Conversion {
  std::string input;
  std::string output;  // if empty, the input's name with or without .fh
  bool force = false;
  std::string dtype;                  // to compress
  std::optional<std::string> tensor;  // to decompress alone
  std::vector<std::string> bases;
};

// These throw std::invalid_argument for misuse.
void Compress(const Conversion& conversion);
void Decompress(const Conversion& conversion);

// Reports each archive that is damaged, and returns whether none is.
bool Verify(const std::string& input, const std::vector<std::string>& bases);

}  // namespace foothill::files
