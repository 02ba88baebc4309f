#include "base/journal.h"

#include <fcntl.h>
#include <sys/shm.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/bytes.h"
#include "base/open_file.h"

namespace foothill {
namespace {

using Json = nlohmann::json;

class Journal {
 public:
  // The result is null if the variable is not set, and is never freed.
  static Journal* NamedIn(const char* variable) {
    const char* path = std::getenv(variable);
    return path == nullptr || *path == '\0' ? nullptr : new Journal(path);
  }

  void Count() const {
    if (count_ != nullptr) ++count_->records;
  }

  // The file is opened each time, as programs close descriptors that they do not know. One write is
  // one line, whoever else appends.
  void Append(const std::string& line) {
    Count();
    const int file = OpenDescriptor(path_.c_str(), O_WRONLY | O_APPEND);
    const bool is_written = file >= 0 && write(file, line.data(), line.size()) == std::ssize(line);
    if (!is_written && !has_complained_.exchange(true))
      std::perror("foothill: a record for `foothill check` or `foothill profile` was lost");
    if (file >= 0) close(file);
  }

 private:
  explicit Journal(std::string path) : path_(std::move(path)) {
    const int id = std::atoi(path_.c_str() + (path_.rfind('.') + 1));
    shmid_ds facts{};
    if (shmctl(id, IPC_STAT, &facts) != 0 || facts.shm_segsz != sizeof(JournalCount)) return;
    void* memory = shmat(id, nullptr, 0);
    if (AddressOf(memory) == UINTPTR_MAX) return;
    auto* count = static_cast<JournalCount*>(memory);
    if (path_.size() < PATH_MAX && path_ == count->journal.data()) count_ = count;
  }

  const std::string path_;
  JournalCount* count_ = nullptr;
  std::atomic<bool> has_complained_ = false;
};

Journal* CheckJournal() {
  static Journal* const journal = Journal::NamedIn(kCheckJournalVariable);
  return journal;
}

Journal* ProfileJournal() {
  static Journal* const journal = Journal::NamedIn(kProfileJournalVariable);
  return journal;
}

bool UnderATool() { return UnderCheck() || UnderProfile(); }

// Both are read as the library loads, so that a program that clears its environment is still heard.
[[maybe_unused]] const std::array kJournals = {CheckJournal(), ProfileJournal()};

// A path or a message need not be UTF-8.
std::string LineOf(const Json& record) {
  return record.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json RecordOf(const Finding& finding, const char* record) {
  const Json note = finding.note ? Json{{"file", finding.note->where.file},
                                        {"line", finding.note->where.line},
                                        {"text", finding.note->text}}
                                 : Json();
  return {{"record", record},
          {"kind", FactsOf(finding.kind).name},
          {"severity", finding.severity == Severity::kError ? "error" : "warning"},
          {"file", finding.where.file},
          {"line", finding.where.line},
          {"message", finding.message},
          {"note", note},
          {"remedy", finding.Remedy()},
          {"kernel", finding.kernel},
          {"block", finding.block},
          {"core", finding.core},
          {"count", finding.count}};
}

Json ListOf(const std::vector<CodeAddress>& frames) {
  Json list = Json::array();
  for (const CodeAddress& frame : frames) list.push_back(Json::array({frame.module, frame.offset}));
  return list;
}

}  // namespace

bool UnderCheck() { return CheckJournal() != nullptr; }
bool UnderProfile() { return ProfileJournal() != nullptr; }

void Record(std::string_view json) {
  for (Journal* journal : {CheckJournal(), ProfileJournal()}) {
    if (journal != nullptr) journal->Append(std::string(json) + '\n');
  }
}

void RecordReached(std::string_view checks) {
  if (UnderATool()) Record(LineOf({{"record", "reached"}, {"checks", checks}}));
}

void Record(const Finding& finding, const std::vector<CodeAddress>& frames,
            const std::vector<CodeAddress>& note_frames) {
  if (!UnderATool()) return;
  Json record = RecordOf(finding, "finding");
  if (finding.where.file.empty())
    record.update({{"frames", ListOf(frames)}, {"note_frames", ListOf(note_frames)}});
  Record(LineOf(record));
}

void RecordPrinted(const Finding& finding) {
  if (!UnderATool()) return;
  Json record = RecordOf(finding, "finding");
  record["printed"] = true;
  Record(LineOf(record));
}

void RecordEarly(const Finding& finding) {
  if (UnderCheck()) Record(LineOf(RecordOf(finding, "early finding")));
}

void RecordCutShort(std::string_view kernel) {
  if (UnderATool()) Record(LineOf({{"record", "cut short"}, {"kernel", kernel}}));
}

void RecordForOuterCheck(std::string_view json) {
  if (UnderCheck()) CheckJournal()->Append(std::string(json) + '\n');
}

void CountLostRecord() {
  for (const Journal* journal : kJournals) {
    if (journal != nullptr) journal->Count();
  }
}

// A forked child inherits the id with the queued launch, and either process may end it.
PendingLaunch::PendingLaunch(std::string_view kernel) {
  if (!UnderATool()) return;
  static constinit std::atomic<int64_t> launches = 0;
  const Json id = {getpid(), ++launches,
                   std::chrono::steady_clock::now().time_since_epoch().count()};
  closing_record_ = LineOf({{"record", "settled"}, {"id", id}}) + '\n';
  Record(LineOf({{"record", "pending"}, {"id", id}, {"kernel", kernel}}));
}

PendingLaunch::~PendingLaunch() {
  for (Journal* journal : kJournals) {
    if (journal != nullptr) journal->Append(closing_record_);
  }
}

}  // namespace foothill
