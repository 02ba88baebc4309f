#include "cc/word_lists.h"

#include <utility>

#include "base/text.h"
#include "os/files.h"

namespace foothill::compiler {
namespace {

constexpr size_t kMostResponseFiles = 2000;  // GCC has the same limit.

}  // namespace

Words SplitResponse(std::string_view text) {
  Words words;
  bool is_in_word = false;
  char quote = '\0';
  for (size_t at = 0; at < text.size() && text[at] != '\0'; ++at) {
    const char c = text[at];
    if (quote == '\0' && (c == ' ' || (c >= '\t' && c <= '\r'))) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    if (c == '\\' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else if (c == quote) {
      quote = '\0';
    } else if (quote == '\0' && (c == '"' || c == '\'')) {
      quote = c;
    } else {
      words.back() += c;
    }
  }
  return words;
}

Words ExpandResponseFiles(Words words, Words& files) {
  for (auto word = words.begin(); word != words.end();) {
    std::error_code unreadable;
    if (!word->starts_with('@') || !std::filesystem::exists(word->substr(1), unreadable) ||
        std::filesystem::is_directory(word->substr(1), unreadable)) {
      ++word;
      continue;
    }
    if (files.size() == kMostResponseFiles)
      throw std::invalid_argument("the response file " + Quoted(files.back()) + " names itself");
    const Words inner = SplitResponse(ReadFile(files.emplace_back(word->substr(1))));
    word = words.insert(words.erase(word), inner.begin(), inner.end());
  }
  return words;
}

Words SplitMakeRule(std::string_view rule) {
  Words names(1);
  while (!rule.empty()) {
    const bool is_escape = rule.starts_with("\\ ") || rule.starts_with("\\\t") ||
                           rule.starts_with("\\#") || rule.starts_with("$$");
    if (is_escape || rule.starts_with("\\\n")) rule.remove_prefix(1);
    if (!is_escape && (rule[0] == ' ' || rule[0] == '\n')) {
      names.emplace_back();
    } else {
      names.back() += rule[0];
    }
    rule.remove_prefix(1);
  }
  std::erase(names, "");
  return names;
}

}  // namespace foothill::compiler
