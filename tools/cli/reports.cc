#include "cli/reports.h"

#include <fcntl.h>
#include <unistd.h>

#include <set>

#include "base/text.h"
#include "os/files.h"
#include "os/process.h"

namespace foothill::cli {
namespace {

void RequireWritableReport(const std::filesystem::path& report) {
  if (const std::optional<int> descriptor = DescriptorNamed(report)) {
    const int flags = fcntl(*descriptor, F_GETFL);
    errno = EBADF;
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) FailOnFile("write", report);
    return;
  }
  const std::filesystem::path tested =
      std::filesystem::exists(report) ? report : std::filesystem::absolute(report).parent_path();
  errno = EISDIR;
  if (std::filesystem::is_directory(report) || access(tested.c_str(), W_OK) != 0)
    FailOnFile("write", report);
}

std::string SetStandardOutputAside() {
  const int own = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (own < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) FailOnFile("write", "-");
  return "/dev/fd/" + std::to_string(own);
}

}  // namespace

Inputs InputsOfProgram(const std::vector<std::string>& command) {
  Inputs inputs;
  inputs.Add("-");
  for (const std::string& word : command) {
    inputs.Add(word);
    inputs.Add(word.substr(word.find('=') + 1));
    inputs.Add(FindProgram(word));  // Any word may be a program, as after `env` or `timeout`.
    if (word.starts_with('@')) inputs.Add(word.substr(1));
  }
  return inputs;
}

void PrepareReports(const Inputs& inputs, std::initializer_list<std::string*> reports) {
  std::set<std::filesystem::path> taken;
  for (const std::string* report : reports) {
    if (report->empty()) continue;
    inputs.RefuseAsOutput(*report);
    RequireWritableReport(*report);
    const std::filesystem::path file =
        IsWrittenInPlace(*report)
            ? std::filesystem::path(*report)
            : std::filesystem::weakly_canonical(std::filesystem::absolute(*report));
    if (!taken.insert(file).second && *report != "/dev/null")
      throw std::invalid_argument(Quoted(*report) + " is named for two reports");
  }
  for (std::string* report : reports) {
    if (*report == "-") *report = SetStandardOutputAside();
  }
}

}  // namespace foothill::cli
