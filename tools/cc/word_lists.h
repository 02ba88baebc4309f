// The lists of words that compilers read and write.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace foothill::compiler {

using Words = std::vector<std::string>;

inline Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

// Splits a response file's text at white space, except within quotes or after a backslash.
Words SplitResponse(std::string_view text);

// Puts the words of FILE in the place of each @FILE, and adds FILE to `files`. As with the
// compiler, the word stays if there is no such file.
Words ExpandResponseFiles(Words words, Words& files);

// The file names in a make rule, as -M writes it. The target is among them, with its colon.
Words SplitMakeRule(std::string_view rule);

}  // namespace foothill::compiler
