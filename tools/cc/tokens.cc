#include "cc/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace foothill::compiler {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsLetter(char c) {
  return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}
bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

struct Universal {
  size_t length = 0;  // 0 if the text does not start with one
  uint32_t code = 0;
};

Universal UniversalAt(std::string_view text) {
  const size_t length = text.starts_with("\\u") ? 6 : text.starts_with("\\U") ? 10 : 0;
  if (length == 0 || text.size() < length) return {};
  uint32_t code = 0;
  const char* end = std::from_chars(text.data() + 2, text.data() + length, code, 16).ptr;
  if (end != text.data() + length || code < 0xA0 || code > 0x10FFFF) return {};
  return {length, code};
}

bool StartsWithLetter(std::string_view text) {
  return IsLetter(text[0]) || UniversalAt(text).length > 0;
}

size_t Through(std::string_view text, std::string_view end, size_t from) {
  const size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

size_t QuotedLength(std::string_view text) {
  size_t at = 1;
  while (at < text.size() && text[at] != text[0] && text[at] != '\n')
    at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

size_t WordLength(std::string_view text) {
  const bool is_number = IsDigit(text[0]);
  size_t at = 1;
  while (at < text.size() && (StartsWithLetter(text.substr(at)) || IsDigit(text[at]) ||
                              (is_number && (text[at] == '\'' || text[at] == '.'))))
    ++at;
  const std::string_view word = text.substr(0, at);
  const bool is_raw = word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
  if (!is_raw || !text.substr(at).starts_with('"')) return at;
  const size_t open = Through(text, "(", at);
  return Through(text, fmt::format("){}\"", text.substr(at + 1, open - at - 2)), open);
}

size_t TokenLength(std::string_view text) {
  if (StartsWithLetter(text) || IsDigit(text[0])) return WordLength(text);
  if (text[0] == '"' || text[0] == '\'') return QuotedLength(text);
  return text.starts_with("::") || text.starts_with("->") ? 2 : 1;
}

}  // namespace

std::string InUtf8(std::string_view spelling) {
  std::string text;
  while (!spelling.empty()) {
    const auto [length, code] = UniversalAt(spelling);
    if (length == 0) {
      text += spelling[0];
    } else {
      const int followers = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
      text += static_cast<char>(0xFF80U >> followers | code >> 6 * followers);
      for (int i = followers - 1; i >= 0; --i)
        text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
    }
    spelling.remove_prefix(std::max<size_t>(length, 1));
  }
  return text;
}

Tokens::Tokens(std::string_view text) : text_(text) {
  while (!text.empty()) {
    size_t length = 1;
    if (text[0] == '#' || text.starts_with("//")) {
      length = Through(text, "\n", 0);
    } else if (text.starts_with("/*")) {
      length = Through(text, "*/", 2);
    } else if (!IsSpace(text[0])) {
      length = TokenLength(text);
      tokens_.push_back(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  PairBrackets();
}

void Tokens::PairBrackets() {
  partners_.resize(size());
  std::iota(partners_.begin(), partners_.end(), 0);
  std::vector<size_t> open;
  for (size_t i = 0; i < size(); ++i) {
    const char c = tokens_[i][0];
    if (c == '(' || c == '[' || c == '{') open.push_back(i);
    if ((c != ')' && c != ']' && c != '}') || open.empty()) continue;
    std::swap(partners_[i], partners_[open.back()]);
    open.pop_back();
  }
}

bool Tokens::IsWord(size_t index) const {
  return index < size() && StartsWithLetter(tokens_[index]) &&
         tokens_[index].find('"') == std::string_view::npos;
}

std::optional<size_t> Tokens::Partner(size_t index) const {
  return index < size() && partners_[index] != index ? std::optional(partners_[index])
                                                     : std::nullopt;
}

std::string Tokens::Spelling(size_t begin, size_t end) const {
  std::string text;
  for (size_t i = begin; i < end; ++i) {
    if (i > begin && OffsetOf(i) != OffsetOf(i - 1) + tokens_[i - 1].size()) text += ' ';
    text += tokens_[i];
  }
  std::ranges::replace(text, '\n', ' ');
  return text;
}

void Tokens::InsertBefore(size_t index, std::string text) {
  edits_.push_back({OffsetOf(index), 0, std::move(text)});
}

void Tokens::InsertAfter(size_t index, std::string text) {
  edits_.push_back({OffsetOf(index) + tokens_[index].size(), 0, std::move(text)});
}

void Tokens::Replace(size_t index, std::string text) {
  edits_.push_back({OffsetOf(index), tokens_[index].size(), std::move(text)});
}

std::string Tokens::Edited() const {
  std::vector<Edit> edits = edits_;
  std::ranges::stable_sort(edits, {}, &Edit::offset);
  std::string result;
  size_t done = 0;
  for (const Edit& edit : edits) {
    if (edit.offset > done) result += text_.substr(done, edit.offset - done);
    result += edit.text;
    done = std::max(done, edit.offset + edit.removed);
  }
  return result.append(text_.substr(done));
}

}  // namespace foothill::compiler
