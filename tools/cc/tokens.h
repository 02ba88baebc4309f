// Just enough of C++'s lexical rules to find things in preprocessed text, and to edit it in place.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace foothill::compiler {

// GCC's preprocessor spells a letter outside ASCII as \U00006a21. This gives the name as typed.
std::string InUtf8(std::string_view spelling);

inline bool IsAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) != 0;
}

// Words, numbers, literals, `::`, `->`, and other characters one by one. Directives and comments
// are left out. Any text can be split.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  size_t size() const { return tokens_.size(); }

  // Empty past either end, so that looking around needs no checks.
  std::string_view operator[](size_t index) const {
    return index < size() ? tokens_[index] : std::string_view();
  }

  bool IsWord(size_t index) const;

  // The bracket that pairs with a round, square or curly one.
  std::optional<size_t> Partner(size_t index) const;

  // On one line.
  std::string Spelling(size_t begin, size_t end) const;

  // No edit may hold a newline, so every token stays on its line.
  void InsertBefore(size_t index, std::string text);
  void InsertAfter(size_t index, std::string text);
  void Replace(size_t index, std::string text);

  bool IsEdited() const { return !edits_.empty(); }
  std::string Edited() const;

 private:
  struct Edit {
    size_t offset;
    size_t removed;
    std::string text;
  };

  size_t OffsetOf(size_t index) const {
    return static_cast<size_t>(tokens_[index].data() - text_.data());
  }
  void PairBrackets();

  std::string_view text_;
  std::vector<std::string_view> tokens_;
  std::vector<size_t> partners_;  // a token's own index if it has none
  std::vector<Edit> edits_;
};

}  // namespace foothill::compiler
