#include "check/watched_run.h"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "base/text.h"
#include "os/files.h"
#include "os/process.h"

namespace foothill::watch {
namespace {

void RequireWritable(const std::filesystem::path& path) {
  const auto tested =
      std::filesystem::exists(path) ? path : std::filesystem::absolute(path).parent_path();
  errno = EISDIR;
  if (std::filesystem::is_directory(path) || access(tested.c_str(), W_OK) != 0) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot write " + Quoted(path.native()));
  }
}

}  // namespace

Outcome RunWatched(const std::vector<std::string>& command, const char* journal_variable,
                   const std::string& json_path, const std::function<void(const Json&)>& read) {
  if (!json_path.empty()) RequireWritable(json_path);
  const ScratchFolder scratch;
  const std::filesystem::path path = scratch.path() / "journal";
  WriteFile(path, "");
  std::ifstream journal(path);
  setenv(journal_variable, path.c_str(), 1);
  Outcome outcome{RunProgram(command)};
  for (std::string line; std::getline(journal, line);) {
    outcome.reached_foothill = true;
    const Json record = Json::parse(line, nullptr, false);
    record.is_object() ? read(record) : void(++outcome.damaged_records);
  }
  if (outcome.damaged_records > 0) {
    fmt::print(stderr,
               "foothill: {} from the program could not be read; is the temporary folder full?\n",
               Counted(outcome.damaged_records, "record"));
  }
  if (!outcome.reached_foothill) {
    fmt::print(stderr, "foothill: notice: {} never reached Foothill, so nothing was examined\n",
               Quoted(command[0]));
  }
  return outcome;
}

void WriteJson(const std::string& path, const std::vector<std::string>& command,
               const Outcome& outcome, const Json& results) {
  if (path.empty()) return;
  Json all = {{"command", command},
              {"status", outcome.status},
              {"reached_foothill", outcome.reached_foothill}};
  all.update(results);
  WriteFile(path, all.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace foothill::watch
