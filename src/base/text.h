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

// Printable text as a JSON string, in its quotes.
std::string JsonString(std::string_view text);

// Without the white space at either end.
std::string_view Trimmed(std::string_view text);

// Whether the file is a terminal, and neither NO_COLOR nor TERM speaks against colour.
bool WantsColour(std::FILE* file);

bool EqualIgnoringCase(std::string_view a, std::string_view b);

}  // namespace foothill
