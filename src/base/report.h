// Findings as text.
#pragma once

#include <string>

#include "base/finding.h"

namespace foothill {

// As in "kernel.cpp:12".
std::string PlaceText(const Location& where);

// The line's text, trimmed and safe to print; empty if the file cannot be read.
std::string SourceLine(const Location& where);

// On one line, as for aclGetRecentErrMsg.
std::string Headline(const Finding& finding);

// With its source lines, where the files can be read, and its remedy.
std::string FullReport(const Finding& finding, bool in_colour);

// Unless the finding is waived, it goes to the journal. It goes to standard error too, unless this
// process has reported that kind at that line.
void Publish(const Finding& finding);

}  // namespace foothill
