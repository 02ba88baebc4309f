#include "os/inputs.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

namespace foothill {

void Inputs::Add(const std::filesystem::path& input) {
  struct stat facts {};
  if ((input == "-" ? fstat(STDIN_FILENO, &facts) : stat(input.c_str(), &facts)) != 0) return;
  if (!S_ISCHR(facts.st_mode) && !S_ISSOCK(facts.st_mode))
    names_.try_emplace({facts.st_dev, facts.st_ino}, input);
}

const std::filesystem::path* Inputs::Find(const std::filesystem::path& output) const {
  struct stat facts {};
  std::error_code ignored;
  // `new/../a` leads nowhere now, but leads to `a` once a command has made the folder.
  const bool exists =
      output == "-"
          ? fstat(STDOUT_FILENO, &facts) == 0
          : stat(output.c_str(), &facts) == 0 ||
                stat(std::filesystem::weakly_canonical(output, ignored).c_str(), &facts) == 0;
  const auto found = names_.find({facts.st_dev, facts.st_ino});
  return exists && found != names_.end() ? &found->second : nullptr;
}

void Inputs::RefuseAsOutput(const std::filesystem::path& output) const {
  const std::filesystem::path* input = Find(output);
  if (input == nullptr) return;
  throw std::runtime_error(
      fmt::format("{} is the input{}, which is never replaced",
                  output == "-" ? "standard output" : Quoted(output.native()),
                  *input == output || *input == "-" ? "" : " " + Quoted(input->native())));
}

}  // namespace foothill
