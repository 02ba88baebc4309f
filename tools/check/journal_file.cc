#include "check/journal_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/shm.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/open_file.h"

namespace foothill::watch {
namespace {

// Linux lets others attach to a removed segment, and frees it with its last user, however that
// ends.
JournalCount* AttachAndRemove(int segment) {
  void* memory = segment < 0 ? nullptr : shmat(segment, nullptr, 0);
  const int error = errno;
  shmctl(segment, IPC_RMID, nullptr);
  if (memory == nullptr || AddressOf(memory) == UINTPTR_MAX)
    throw std::system_error(error, std::generic_category(), "cannot make System V shared memory");
  return new (memory) JournalCount{};
}

}  // namespace

void JournalFile::Detach::operator()(JournalCount* count) const { shmdt(count); }

// The count is open to all users, since a child that changes its user can no longer write the file.
JournalFile::JournalFile()
    : segment_(shmget(IPC_PRIVATE, sizeof(JournalCount), 0666)),
      count_(AttachAndRemove(segment_)),
      path_(folder_.path() / fmt::format("journal.{}", segment_)),
      file_(OpenDescriptor(path_.c_str(), O_RDONLY | O_CREAT | O_EXCL, 0600)) {
  if (file_.get() < 0) FailOnFile("write", path_);
  path_.native().copy(count_->journal.data(), count_->journal.size() - 1);
}

std::string JournalFile::Text() const {
  std::string text;
  std::array<char, 65536> piece{};
  for (ssize_t size = 0;
       (size = pread(file_.get(), piece.data(), piece.size(), std::ssize(text))) > 0;)
    text.append(piece.data(), static_cast<size_t>(size));
  return text;
}

bool JournalFile::HasWriters() const {
  shmid_ds facts{};
  shmctl(segment_, IPC_STAT, &facts);
  return facts.shm_nattch > 1;
}

}  // namespace foothill::watch
