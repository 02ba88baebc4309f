#include "opbuild/editor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "base/text.h"
#include "os/output_file.h"

namespace foothill::opbuild {

// Each entry has a line to itself, which starts with its file, so that no JSON has to be read.
void TellEditor(const std::filesystem::path& folder, const EditorCommands& commands) {
  constexpr std::string_view kOurMark = "-DFOOTHILL_IN_EDITOR";
  if (commands.empty() || access(folder.c_str(), W_OK) != 0) return;
  const Descriptor lock(LockFolder(folder));
  const std::filesystem::path database = folder / "compile_commands.json";
  const std::string earlier = std::filesystem::is_regular_file(database) ? ReadFile(database) : "";
  if (std::filesystem::exists(std::filesystem::symlink_status(database)) &&
      earlier.find(kOurMark) == std::string::npos)
    return;
  compiler::Words entries;
  for (const std::string& line : Split(earlier, '\n')) {
    if (line.starts_with(R"({"file": )")) entries.push_back(line.substr(0, line.rfind('}') + 1));
  }
  for (const auto& [file, command] : commands) {
    const std::string start = fmt::format(R"({{"file": {}, )", JsonString(file.native()));
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(start); });
    compiler::Words arguments;
    for (const std::string& word : command) arguments.push_back(JsonString(word));
    entries.push_back(fmt::format(R"({}"directory": {}, "arguments": [{}, "{}"]}})", start,
                                  JsonString(std::filesystem::current_path().native()),
                                  fmt::join(arguments, ", "), kOurMark));
  }
  std::ranges::sort(entries);
  ReplaceFile(database, fmt::format("[\n{}\n]\n", fmt::join(entries, ",\n")));
}

}  // namespace foothill::opbuild
