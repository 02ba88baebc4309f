#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace foothill {

// Files to take a program's output. Where one is empty, ours does.
struct Redirection {
  std::string output{};
  std::string errors{};
};

struct CannotRun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Finds command[0] in PATH, and waits for it. Returns its status, or 128 plus the signal that ended
// it. Meanwhile a signal that would end this process ends the program instead.
int RunProgram(const std::vector<std::string>& command, const Redirection& redirection = {});

struct Job {
  std::vector<std::string> command;
  Redirection redirection{};
};

// The same, with up to `at_once` running. None starts after one has failed; such a job's status is
// -1.
std::vector<int> RunPrograms(const std::vector<Job>& jobs, size_t at_once);

}  // namespace foothill
