// A user's word that one kind of finding does not count, everywhere or in one place.
#pragma once

#include "base/finding.h"

namespace foothill {

struct Waiver {
  Kind kind;
  std::string file{};  // the end of a path; empty for every file
  int line = 0;        // 0 for every line

  bool Covers(Kind found, std::string_view path, int line_number) const;
};

// Reads KIND, KIND@FILE or KIND@FILE:LINE. The result is empty for any other text.
std::optional<Waiver> ParseWaiver(std::string_view text);

}  // namespace foothill
