#include "system/files.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/text.h"

namespace foothill {
namespace {

[[noreturn]] void FailOn(std::string_view verb, const std::filesystem::path& path) {
  throw std::system_error(errno, std::generic_category(),
                          "cannot " + std::string(verb) + " " + Quoted(path.native()));
}

}  // namespace

std::string ReadFile(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) FailOn("read", path);
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

void WriteFile(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text << std::flush)) FailOn("write", path);
}

void UpdateFile(const std::filesystem::path& path, std::string_view text) {
  if (!std::filesystem::exists(path) || ReadFile(path) != text) WriteFile(path, text);
}

ScratchFolder::ScratchFolder() {
  const char* chosen = std::getenv("TMPDIR");
  const std::filesystem::path parent =
      std::filesystem::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
  std::string name = parent / "foothill-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) FailOn("make a folder in", parent);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace foothill
