#pragma once

#include <string>
#include <string_view>

namespace foothill {

// A user's text in quotes, with every byte outside printable ASCII escaped for a terminal.
std::string Quoted(std::string_view text);

bool EqualIgnoringCase(std::string_view a, std::string_view b);

}  // namespace foothill
