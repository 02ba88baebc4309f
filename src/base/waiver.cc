#include "base/waiver.h"

#include <charconv>
#include <filesystem>

namespace foothill {
namespace {

// A leading `..` says nothing about the end of a path.
std::string TailOf(std::string_view path) {
  std::string tail = std::filesystem::path(path).lexically_normal();
  while (tail.starts_with("../")) tail.erase(0, 3);
  return tail.starts_with('/') ? tail : '/' + tail;
}

}  // namespace

bool Waiver::Covers(Kind found, std::string_view path, int line_number) const {
  if (found != kind || (line != 0 && line != line_number)) return false;
  if (file.empty()) return true;
  // The compiler may have been given a shorter path than the user gives here, or a longer one.
  const std::string named = TailOf(file);
  const std::string actual = TailOf(path);
  return actual.ends_with(named) || (!path.starts_with('/') && named.ends_with(actual));
}

std::optional<Waiver> ParseWaiver(std::string_view text) {
  const size_t at = text.find('@');
  const std::optional<Kind> kind = FindCheck(text.substr(0, at));
  if (!kind) return std::nullopt;
  if (at == std::string_view::npos) return Waiver{*kind};
  const std::string_view place = text.substr(at + 1);
  const size_t colon = place.rfind(':');
  Waiver waiver{*kind, std::string(place.substr(0, colon))};
  if (colon != std::string_view::npos) {
    const auto [end, error] = std::from_chars(place.begin() + colon + 1, place.end(), waiver.line);
    if (error != std::errc() || end != place.end() || waiver.line < 1) return std::nullopt;
  }
  return waiver.file.empty() ? std::nullopt : std::optional(waiver);
}

}  // namespace foothill
