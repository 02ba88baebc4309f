#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace foothill {

// Files for a program's streams. Where one is empty, the program shares ours.
struct Redirection {
  std::string output{};
  std::string errors{};
  std::string input{};
};

struct CannotRun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The file that a command's first word names, by PATH; empty if there is none.
std::filesystem::path FindProgram(const std::string& name);

// Runs a helper, such as the compiler, and waits for it. Returns its status, or 128 plus the signal
// that ended it. A signal that ends this process ends the helper too.
int RunTool(const std::vector<std::string>& command, const Redirection& redirection = {});

// The same for the user's own program. Such a signal goes to the program instead, which may handle
// it, and this process lives on to report.
int RunProgram(const std::vector<std::string>& command, const Redirection& redirection = {});

struct Job {
  std::vector<std::string> command;
  Redirection redirection{};
};

// Runs up to `at_once` helpers at a time. None starts after one has failed; such a job's status is
// -1.
std::vector<int> RunTools(const std::vector<Job>& jobs, size_t at_once);

}  // namespace foothill
