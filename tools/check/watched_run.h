// What `foothill check` and `foothill profile` share: a program's run, and its journal.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace foothill::watch {

using Json = nlohmann::ordered_json;

struct Outcome {
  int status = 0;
  bool reached_foothill = false;
  int64_t damaged_records = 0;  // cut short, as by a full disk
};

// `json_path`, unless it is empty, is tried first, so that a bad one does not cost a run. Once the
// program is over, `read` gets each record of its journal.
Outcome RunWatched(const std::vector<std::string>& command, const char* journal_variable,
                   const std::string& json_path, const std::function<void(const Json&)>& read);

// Adds the command and the outcome. Does nothing for an empty path.
void WriteJson(const std::string& path, const std::vector<std::string>& command,
               const Outcome& outcome, const Json& results);

}  // namespace foothill::watch
