#include "os/files.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/text.h"

namespace foothill {

void FailOnFile(std::string_view verb, const std::filesystem::path& path) {
  const int error = errno;
  const std::string name = path != "-"      ? Quoted(path.native())
                           : verb == "read" ? "standard input"
                                            : "standard output";
  throw FileError(error, std::generic_category(), "cannot " + std::string(verb) + " " + name);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

bool AwaitRetry(int descriptor, bool writing) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd ready{descriptor, static_cast<int16_t>(writing ? POLLOUT : POLLIN), 0};
  return poll(&ready, 1, -1) >= 0 || errno == EINTR;
}

void WidenPipe(int descriptor) { fcntl(descriptor, F_SETPIPE_SZ, 1 << 20); }

std::optional<int> DescriptorNamed(const std::filesystem::path& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  if (path.parent_path() != "/dev/fd" && path.parent_path() != "/proc/self/fd") return std::nullopt;
  const std::string name = path.filename();
  int number = -1;
  return std::from_chars(name.data(), name.data() + name.size(), number).ptr ==
                 name.data() + name.size()
             ? number
             : -1;
}

bool IsWrittenInPlace(const std::filesystem::path& path) {
  std::error_code unreadable;
  return DescriptorNamed(path) || std::filesystem::is_other(path, unreadable);
}

std::filesystem::path TemporaryFolder() {
  const char* chosen = std::getenv("TMPDIR");
  return std::filesystem::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
}

std::string ReadFile(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) FailOnFile("read", path);
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

void WriteFile(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text << std::flush)) FailOnFile("write", path);
}

void UpdateFile(const std::filesystem::path& path, std::string_view text) {
  if (!std::filesystem::exists(path) || ReadFile(path) != text) WriteFile(path, text);
}

ScratchFolder::ScratchFolder() {
  const std::filesystem::path parent = TemporaryFolder();
  std::string name = parent / "foothill-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) FailOnFile("make a folder in", parent);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace foothill
