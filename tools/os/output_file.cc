#include "os/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/open_file.h"

namespace foothill {
namespace {

// The disk starts on each such part at once, so that the flush at the end has little left to do.
constexpr off_t kFlushBytes = off_t{8} << 20;

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path, bool replace, const struct stat& like)
    : path_(path), replace_(replace), like_(like), file_(Open()) {
  if (file_.get() < 0) FailOnFile("write", path_);
  WidenPipe(file_.get());
}

int OutputFile::Open() {
  if (const std::optional<int> own = DescriptorNamed(path_)) return fcntl(*own, F_DUPFD_CLOEXEC, 3);
  if (IsWrittenInPlace(path_)) return OpenDescriptor(path_.c_str(), O_WRONLY);
  const auto held = UnfinishedPath::Hold();
  const mode_t mode = S_ISREG(like_.st_mode) ? 0600 : 0666;
  const std::filesystem::path& hidden = unfinished_.emplace(path_).path();
  // With no name yet, not even a kill leaves anything behind.
  const int file =
      access("/proc/self/fd", X_OK) != 0
          ? -1
          : OpenDescriptor((hidden.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY, mode);
  is_nameless_ = file >= 0;
  return is_nameless_ ? file : OpenDescriptor(hidden.c_str(), O_WRONLY | O_CREAT | O_EXCL, mode);
}

void OutputFile::Write(const void* bytes, size_t size) {
  WriteAll(file_.get(), {static_cast<const char*>(bytes), size}, path_);
  written_ += static_cast<off_t>(size);
  if (!unfinished_ || written_ - flushing_ < kFlushBytes) return;
  sync_file_range(file_.get(), flushing_, written_ - flushing_, SYNC_FILE_RANGE_WRITE);
  flushing_ = written_;
}

void OutputFile::Commit() {
  if (!unfinished_) {
    if (fsync(file_.get()) != 0 && errno != EINVAL && errno != EROFS) FailOnFile("write", path_);
    return;
  }
  if (S_ISREG(like_.st_mode)) {
    // Some file systems have none of these. Another group must not get the rights of the input's.
    const bool same_group = fchown(file_.get(), static_cast<uid_t>(-1), like_.st_gid) == 0;
    fchmod(file_.get(), like_.st_mode & (same_group ? 0777 : 0707 | (like_.st_mode & 07) << 3));
    const timespec times[] = {{0, UTIME_OMIT}, like_.st_mtim};
    futimens(file_.get(), times);
  }
  if (fsync(file_.get()) != 0 && errno != EINVAL) FailOnFile("write", path_);
  const auto held = UnfinishedPath::Hold();
  const std::string own = "/proc/self/fd/" + std::to_string(file_.get());
  if (is_nameless_ &&
      linkat(AT_FDCWD, own.c_str(), AT_FDCWD, unfinished_->path().c_str(), AT_SYMLINK_FOLLOW) != 0)
    FailOnFile("write", path_);
  Rename(unfinished_->path(), path_, replace_);
  FlushFolder(path_.parent_path());
}

bool ReplaceFile(const std::filesystem::path& file, const std::string& bytes) {
  if (std::filesystem::exists(file) && ReadFile(file) == bytes) return false;
  OutputFile output(file, true, {});
  output.Write(bytes.data(), bytes.size());
  output.Commit();
  return true;
}

void ReplaceLink(const std::filesystem::path& link, const std::filesystem::path& target) {
  const UnfinishedPath unfinished(link);
  if (symlink(target.c_str(), unfinished.path().c_str()) != 0) FailOnFile("write", link);
  Rename(unfinished.path(), link, true);
}

}  // namespace foothill
