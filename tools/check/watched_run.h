// What `foothill check` and `foothill profile` share: a program's run, and its journal.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

namespace foothill::watch {

using Json = nlohmann::ordered_json;

struct Outcome {
  int status = 0;
  bool reached_foothill = false;
  int64_t lost_records = 0;
  bool is_still_running = false;  // a process of it that has loaded Foothill
  std::set<std::string> unfinished_kernels{};

  // Whether the tool has seen all that the program did.
  bool IsComplete() const {
    return lost_records == 0 && !is_still_running && unfinished_kernels.empty();
  }

  // This is never 0 for a run that is incomplete.
  int ExitStatus() const;
};

// Once the program is over, `read` gets each record of its journal. What is missing is said on
// standard error.
Outcome RunWatched(const std::vector<std::string>& command, const char* journal_variable,
                   const std::function<void(const Json&)>& read);

// Adds the command and the outcome. Does nothing for an empty path.
void WriteJson(const std::string& path, const std::vector<std::string>& command,
               const Outcome& outcome, const Json& results);

}  // namespace foothill::watch
