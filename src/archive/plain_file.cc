#include "archive/plain_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "base/error.h"
#include "base/open_file.h"

namespace foothill::archive {

PlainFile::PlainFile(const std::string& path)
    : descriptor_(OpenDescriptor(path.c_str(), O_RDONLY | O_NONBLOCK)) {
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "cannot open it");
  struct stat facts {};
  if (fstat(descriptor_, &facts) != 0 || !S_ISREG(facts.st_mode)) {
    close(descriptor_);
    FailInvalid("it is not a regular file");
  }
  size_ = static_cast<uint64_t>(facts.st_size);
}

PlainFile::PlainFile() {
  std::string name = std::filesystem::temp_directory_path() / "foothill-XXXXXX";
  const ClosedStreamsHeld held;
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
  unlink(name.c_str());
}

PlainFile::~PlainFile() { close(descriptor_); }

Bytes PlainFile::ReadAt(uint64_t offset, std::span<uint8_t> buffer) const {
  for (size_t done = 0; done < buffer.size();) {
    const ssize_t more =
        pread(descriptor_, &buffer[done], buffer.size() - done, static_cast<off_t>(offset + done));
    if (more < 0 && errno != EINTR)
      throw std::system_error(errno, std::generic_category(), "cannot read it");
    if (more == 0) FailDamaged("it was cut short at byte {} while it was open", offset + done);
    done += static_cast<size_t>(std::max<ssize_t>(more, 0));
  }
  return buffer;
}

void PlainFile::Append(Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t more = write(descriptor_, bytes.data(), bytes.size());
    if (more < 0 && errno != EINTR)
      throw std::system_error(errno, std::generic_category(), "cannot write a temporary file");
    size_ += static_cast<size_t>(std::max<ssize_t>(more, 0));
    bytes = bytes.subspan(static_cast<size_t>(std::max<ssize_t>(more, 0)));
  }
}

}  // namespace foothill::archive
