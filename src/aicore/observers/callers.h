// Where host code was when it made a call. The tool turns these into lines, outside the program.
#pragma once

#include <array>
#include <vector>

#include "base/finding.h"
#include "base/source_lines.h"

namespace foothill::checks {

class Callers {
 public:
  // `fault` is the instruction that a signal interrupted, if one did.
  static Callers Capture(const void* fault = nullptr);

  // Foothill's own frames are left out.
  std::vector<CodeAddress> Addresses() const;

 private:
  std::array<void*, 24> frames_{};  // return addresses
  int count_ = 0;
};

// Writes a finding to the journal. `other` is where the note belongs, if the finding has a note
// with no place.
void RecordOnHost(const Finding& finding, const Callers& callers, const Callers& other = {});

}  // namespace foothill::checks
