#include "check/symbols.h"

#include <fmt/format.h>

#include <fstream>

#include "os/files.h"
#include "os/process.h"

namespace foothill::watch {
namespace {

bool IsSystems(std::string_view path) {
  return path.starts_with("/usr/include/") || path.starts_with("/usr/lib") ||
         path.starts_with("/lib") || path.find("/include/c++/") != std::string_view::npos;
}

std::optional<Location> AskAddr2line(const std::string& module, uint64_t address) {
  const ScratchFolder scratch;
  const std::string answers = scratch.path() / "lines";
  try {
    RunTool({"addr2line", "-i", "-e", module, fmt::format("{:#x}", address)},
            {answers, "/dev/null"});
  } catch (const CannotRun&) {
    return std::nullopt;
  }
  std::ifstream lines(answers);
  for (std::string text; std::getline(lines, text);) {
    const size_t colon = text.rfind(':');
    const int line = colon == std::string::npos ? 0 : std::atoi(&text[colon + 1]);
    if (line <= 0 || IsSystems(text)) continue;
    const std::filesystem::path file =
        std::filesystem::path(text.substr(0, colon)).lexically_normal();
    const std::string nearby = file.lexically_relative(std::filesystem::current_path());
    return Location{nearby.empty() || nearby.starts_with("..") ? file.native() : nearby, line};
  }
  return std::nullopt;
}

}  // namespace

const std::optional<Location>& Symbols::LineOf(const std::string& module, uint64_t address) {
  const auto [entry, is_new] = known_.try_emplace({module, address});
  if (is_new) entry->second = AskAddr2line(module, address);
  return entry->second;
}

Location Symbols::Locate(const Json& frames) {
  std::optional<Location> fallback;
  for (const Json& frame : frames) {
    const std::string module = frame.at(0);
    const uint64_t address = frame.at(1);
    if (IsSystems(module)) continue;
    if (const std::optional<Location>& line = LineOf(module, address)) return *line;
    if (!fallback)
      fallback = Location{fmt::format("{}+{:#x} (build with -g for the line)", module, address), 0};
  }
  return fallback.value_or(Location{"an unknown place", 0});
}

}  // namespace foothill::watch
