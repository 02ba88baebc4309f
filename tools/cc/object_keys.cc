#include "cc/object_keys.h"

#include <fmt/format.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "base/text.h"
#include "os/files.h"
#include "os/process.h"

namespace foothill::compiler {
namespace {

// No program can set the time of the last change of status, so this sees `cp -p` too.
std::string StampOf(const std::filesystem::path& file) {
  struct stat facts {};
  if (stat(file.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) return "";
  return fmt::format("{} {} {}.{}\n", facts.st_ino, facts.st_size, facts.st_ctim.tv_sec,
                     facts.st_ctim.tv_nsec);
}

}  // namespace

std::string Digest(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

ObjectKeys::ObjectKeys(const Words& compiler_and_flags) {
  const ScratchFolder scratch;
  const std::filesystem::path answer = scratch.path() / "steps";
  // Without -pipe, GCC would name a new temporary file each time. A bad flag is reported later.
  RunTool(compiler_and_flags +
              Words{"-###", "-pipe", "-c", "-x", "c++-cpp-output", "/dev/null", "-o", "/dev/null"},
          {.output = "/dev/null", .errors = answer});
  const std::string steps = ReadFile(answer);
  std::vector<Words> commands = {compiler_and_flags};
  for (const std::string& line : Split(steps, '\n')) commands.push_back(SplitResponse(line));
  for (const Words& command : commands) {
    if (!command.empty()) steps_ += StampOf(FindProgram(command[0]));
    for (const std::string& word : command) {
      // A word may name a plugin, a spec file or a sanitizer's list.
      steps_ += word + '\0' + StampOf(word.substr(word.find('=') + 1));
      for (const std::string_view flag :
           {"-fprofile-use", "-fauto-profile", "-fbranch-probabilities"})
        reads_profiles_ |= word.starts_with(flag);
    }
  }
}

std::string ObjectKeys::For(std::string_view preprocessed) const {
  return Digest(steps_ + Digest(preprocessed));
}

bool ObjectKeys::Cover(std::string_view preprocessed) const {
  return !reads_profiles_ &&
         std::ranges::none_of(Words{".incbin", ".include \\\"", ".include \"", ".include\\t"},
                              [&](const std::string& directive) {
                                return preprocessed.find(directive) != std::string_view::npos;
                              });
}

void PruneCache(const std::filesystem::path& cache, const std::set<std::filesystem::path>& used) {
  for (const auto& entry : std::filesystem::directory_iterator(cache)) {
    const std::string name = entry.path().filename();
    if (name.find_first_not_of("0123456789abcdef") == Digest("").size() &&
        !used.contains(entry.path()))
      std::filesystem::remove(entry.path());
  }
}

}  // namespace foothill::compiler
