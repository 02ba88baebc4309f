#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace foothill {

// A user's text as typed, except that control characters and broken UTF-8 are escaped for a
// terminal. Tabs stay, as source lines have them.
std::string Printable(std::string_view text);

// The same in quotes, with tabs escaped too.
std::string Quoted(std::string_view text);

// A JSON string, in its quotes, that is safe on a terminal too. Only broken UTF-8 is not kept
// exactly.
std::string JsonString(std::string_view text);

// As in "1 block" and "2 blocks".
std::string Counted(int64_t count, std::string_view noun);

// Without the white space at either end.
std::string_view Trimmed(std::string_view text);

// Empty parts are kept.
std::vector<std::string> Split(std::string_view text, char separator);

std::string Replaced(std::string text, std::string_view from, std::string_view to);

// Whether the file is a terminal, and neither NO_COLOR nor TERM speaks against colour.
bool WantsColour(std::FILE* file);

bool EqualIgnoringCase(std::string_view a, std::string_view b);

}  // namespace foothill
