#include "base/text.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace foothill {
namespace {

// The bytes of the character that the text starts with; 0 for a control or for broken UTF-8.
size_t PrintableLength(std::string_view text) {
  const auto byte = [&](size_t i) { return i < text.size() ? static_cast<uint8_t>(text[i]) : 0; };
  if (byte(0) < 0x80) return (byte(0) >= ' ' && byte(0) != 0x7F) || byte(0) == '\t' ? 1 : 0;
  if (byte(0) < 0xC2 || byte(0) > 0xF4) return 0;
  // Besides the C1 controls, these limits rule out long forms, surrogates and what passes U+10FFFF.
  const int least = byte(0) == 0xC2 || byte(0) == 0xE0 ? 0xA0 : byte(0) == 0xF0 ? 0x90 : 0x80;
  const int most = byte(0) == 0xED ? 0x9F : byte(0) == 0xF4 ? 0x8F : 0xBF;
  const size_t length = byte(0) < 0xE0 ? 2 : byte(0) < 0xF0 ? 3 : 4;
  for (size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return byte(1) >= least && byte(1) <= most ? length : 0;
}

// Whether it starts with one of the characters that turn what follows around.
bool ReordersText(std::string_view text) {
  const std::string_view first = text.substr(0, 3);
  const int last = first.size() == 3 ? static_cast<uint8_t>(first[2]) : 0;
  return (first.starts_with("\xE2\x80") && last >= 0xAA && last <= 0xAE) ||
         (first.starts_with("\xE2\x81") && last >= 0xA6 && last <= 0xA9);
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const size_t length = ReordersText(text) ? 0 : PrintableLength(text);
    printable += length > 0 ? text.substr(0, length)
                            : fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return printable;
}

std::string JsonString(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const auto first = static_cast<uint8_t>(text[0]);
    const bool is_c1 = first == 0xC2 && text.size() > 1 && (text[1] & 0xE0) == 0x80;
    const size_t length = first == '\t' ? 0 : PrintableLength(text);
    if (first == '"' || first == '\\') json += '\\';
    json += length > 0 ? text.substr(0, length)
                       : fmt::format("\\u{:04x}", is_c1          ? static_cast<uint8_t>(text[1])
                                                  : first < 0x80 ? first
                                                                 : 0xFFFD);
    text.remove_prefix(is_c1 ? 2 : std::max<size_t>(length, 1));
  }
  return json + '"';
}

std::string Counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string_view Trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string> Split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) c == separator ? void(parts.emplace_back()) : parts.back().push_back(c);
  return parts;
}

std::string Replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

bool WantsColour(std::FILE* file) {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(fileno(file)) != 0 && (refusal == nullptr || *refusal == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::string Quoted(std::string_view text) {
  return '"' + Replaced(Printable(text), "\t", "\\x09") + '"';
}

bool EqualIgnoringCase(std::string_view a, std::string_view b) {
  // Not std::tolower, which follows the program's locale.
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [&](char x, char y) { return lower(x) == lower(y); });
}

}  // namespace foothill
