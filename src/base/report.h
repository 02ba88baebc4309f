// Findings as text.
#pragma once

#include <string>

#include "base/finding.h"

namespace foothill {

// On one line, as for aclGetRecentErrMsg.
std::string Headline(const Finding& finding);

// With its source lines, where the files can be read, and its remedy.
std::string FullReport(const Finding& finding, bool in_colour);

// To standard error, unless this process has already reported that kind at that line.
void Publish(const Finding& finding);

}  // namespace foothill
