#include "base/source_lines.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include "base/bytes.h"
#include "base/open_file.h"
#include "base/text.h"

namespace foothill {
namespace {

const link_map* ModuleAt(const void* address) {
  Dl_info info;
  void* module = nullptr;
  return dladdr1(address, &info, &module, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(module)
                                                                : nullptr;
}

bool IsNotTheUsers(std::string_view path) {
  return path.starts_with("/usr/include/") || path.starts_with("/usr/lib") ||
         path.starts_with("/lib") || path.find("/include/c++/") != std::string_view::npos ||
         path.find("/include/ascendc/") != std::string_view::npos;
}

// The answer has a line for each function that is inlined there. It is empty without addr2line.
std::string AskAddr2line(const CodeAddress& frame, const char* options = "-i") {
  const ClosedStreamsHeld held;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return "";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const std::string offset = fmt::format("{:#x}", frame.offset);
  const char* words[] = {"addr2line", options, "-e", frame.module.c_str(), offset.c_str(), nullptr};
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, words[0], &actions, nullptr, const_cast<char**>(words), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string answer;
  std::array<char, 256> piece{};
  for (ssize_t size = 0;
       (size = TEMP_FAILURE_RETRY(read(ends[0], piece.data(), piece.size()))) > 0;)
    answer.append(piece.data(), static_cast<size_t>(size));
  close(ends[0]);
  if (error == 0) waitpid(child, nullptr, 0);
  return answer;
}

std::optional<Location> UsersLineAt(const CodeAddress& frame) {
  std::istringstream lines(AskAddr2line(frame));
  for (std::string text; std::getline(lines, text);) {
    const size_t colon = text.rfind(':');
    const int line = colon == std::string::npos ? 0 : std::atoi(&text[colon + 1]);
    const std::filesystem::path file =
        std::filesystem::path(text.substr(0, colon)).lexically_normal();
    if (line <= 0 || IsNotTheUsers(file.native())) continue;
    std::error_code removed;
    const std::string nearby = file.lexically_relative(std::filesystem::current_path(removed));
    return Location{nearby.empty() || nearby.starts_with("..") ? file.native() : nearby, line};
  }
  return std::nullopt;
}

}  // namespace

std::vector<CodeAddress> CodeAddressesOf(std::span<const void* const> frames) {
  const link_map* own = ModuleAt(reinterpret_cast<const void*>(&ModuleAt));
  std::vector<CodeAddress> addresses;
  for (const void* frame : frames) {
    const link_map* module = ModuleAt(frame);
    if (module == nullptr || module == own) continue;
    std::error_code unreadable;
    const auto path = std::filesystem::canonical(
        *module->l_name == '\0' ? "/proc/self/exe" : module->l_name, unreadable);
    addresses.push_back(
        {unreadable ? module->l_name : path.native(), AddressOf(frame) - 1 - module->l_addr});
  }
  return addresses;
}

std::string DescribeFunction(const void* function) {
  const void* inside = static_cast<const char*>(function) + 1;
  for (const CodeAddress& address : CodeAddressesOf({&inside, 1})) {
    const std::optional<Location> where = UsersLineAt(address);
    if (!where) continue;
    const std::string answer = AskAddr2line(address, "-fC");
    const std::string name =
        Replaced(answer.substr(0, answer.find('\n')), "(anonymous namespace)::", "");
    return fmt::format("{} ({}:{})", name.substr(0, name.find('(')), where->file, where->line);
  }
  return "";
}

Location SourceLines::Locate(const std::vector<CodeAddress>& frames) {
  std::optional<Location> fallback;
  for (const CodeAddress& frame : frames) {
    if (IsNotTheUsers(frame.module)) continue;
    const auto [entry, is_new] = known_.try_emplace({frame.module, frame.offset});
    if (is_new) entry->second = UsersLineAt(frame);
    if (const std::optional<Location>& line = entry->second) return *line;
    if (!fallback) {
      fallback = Location{
          fmt::format("{}+{:#x} (build with -g for the line)", frame.module, frame.offset), 0};
    }
  }
  return fallback.value_or(Location{"an unknown place", 0});
}

}  // namespace foothill
