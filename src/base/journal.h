// How `foothill check` and `foothill profile` hear from a program and all its children: each
// appends lines of JSON to the file that the tool named in the environment.
#pragma once

#include <string>
#include <string_view>

#include "base/finding.h"

namespace foothill {

// Not settings for users: only the tool sets these.
inline constexpr const char* kCheckJournalVariable = "FOOTHILL_CHECK_JOURNAL";
inline constexpr const char* kProfileJournalVariable = "FOOTHILL_PROFILE_JOURNAL";

bool UnderCheck();
bool UnderProfile();

// One object, without its newline. These do nothing outside the tools.
void Record(std::string_view json);

// `more` is further members, each with a comma before it.
void Record(const Finding& finding, std::string_view more = "");

}  // namespace foothill
