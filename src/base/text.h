#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace foothill {

// A user's text in quotes, with every byte outside printable ASCII escaped for a terminal.
std::string Quoted(std::string_view text);

// The same without the quotes, and with well-formed UTF-8 left as it is: for names and source
// lines.
std::string Printable(std::string_view text);

// A JSON string, in its quotes, that is safe on a terminal too. Only broken UTF-8 is not kept
// exactly.
std::string JsonString(std::string_view text);

// As in "1 block" and "2 blocks".
std::string Counted(int64_t count, std::string_view noun);

// Without the white space at either end.
std::string_view Trimmed(std::string_view text);

// Whether the file is a terminal, and neither NO_COLOR nor TERM speaks against colour.
bool WantsColour(std::FILE* file);

bool EqualIgnoringCase(std::string_view a, std::string_view b);

}  // namespace foothill
