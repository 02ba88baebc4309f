#include "os/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/open_file.h"

namespace foothill {

void FailOnFile(std::string_view verb, const std::filesystem::path& path) {
  const int error = errno;
  const std::string name = path != "-"      ? UnfinishedPath::Describe(path)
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

void WriteAll(int descriptor, std::string_view bytes, const std::filesystem::path& path) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && !AwaitRetry(descriptor, true)) FailOnFile("write", path);
    bytes.remove_prefix(static_cast<size_t>(std::max<ssize_t>(count, 0)));
  }
}

void FillClosedStreams() {
  for (int number = 0; number <= STDERR_FILENO; ++number) {
    if (fcntl(number, F_GETFD) < 0 &&
        open("/dev/null", number == STDOUT_FILENO ? O_RDONLY : O_WRONLY) < 0)
      FailOnFile("open", "/dev/null");
  }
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
  const ClosedStreamsHeld held;
  const std::ifstream file(path, std::ios::binary);
  if (!file) FailOnFile("read", path);
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

void WriteFile(const std::filesystem::path& path, std::string_view text) {
  if (const std::optional<int> own = DescriptorNamed(path)) {
    std::fflush(stdout);
    return WriteAll(*own, text, path);
  }
  const Descriptor file(OpenDescriptor(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666));
  if (file.get() < 0) FailOnFile("write", path);
  WriteAll(file.get(), text, path);
}

void UpdateFile(const std::filesystem::path& path, std::string_view text) {
  if (!std::filesystem::exists(path) || ReadFile(path) != text) WriteFile(path, text);
}

void MakeFolder(const std::filesystem::path& folder) {
  std::filesystem::path made;
  for (const std::filesystem::path& name : folder) {
    std::error_code error;
    if (std::filesystem::is_directory(made /= name, error)) continue;
    std::filesystem::create_directory(made, error);
    errno = error.value();
    if (error) FailOnFile("make the folder", made);
  }
}

int LockFolder(const std::filesystem::path& folder) {
  MakeFolder(folder);
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) FailOnFile("open", folder);
  // A file system without locks is no reason to stop.
  while (flock(descriptor, LOCK_EX) != 0 && errno == EINTR) {
  }
  return descriptor;
}

ScratchFolder::ScratchFolder() {
  const std::filesystem::path parent = TemporaryFolder();
  std::string name = parent / "foothill-XXXXXX";
  const auto held = UnfinishedPath::Hold();
  if (mkdtemp(name.data()) == nullptr) FailOnFile("make a folder in", parent);
  folder_.emplace(name, "");
}

}  // namespace foothill
