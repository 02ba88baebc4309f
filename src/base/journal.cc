#include "base/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/open_file.h"
#include "base/text.h"

namespace foothill {
namespace {

// Read as the library loads, so that a program that clears its environment is still heard.
const char* PathIn(const char* variable) {
  const char* path = std::getenv(variable);
  return path == nullptr || *path == '\0' ? nullptr : path;
}

const char* CheckJournal() {
  static const char* const path = PathIn(kCheckJournalVariable);
  return path;
}

const char* ProfileJournal() {
  static const char* const path = PathIn(kProfileJournalVariable);
  return path;
}

[[maybe_unused]] const bool kUnderATool =
    (CheckJournal() != nullptr) != (ProfileJournal() != nullptr);

// Opened each time, as programs close descriptors that they do not know. One write is one line,
// whoever else appends.
void Append(const char* path, const std::string& line) {
  const int file = OpenDescriptor(path, O_WRONLY | O_APPEND);
  if (file < 0 || write(file, line.data(), line.size()) != std::ssize(line)) {
    std::perror("foothill: a record for the tool was lost");
  }
  if (file >= 0) close(file);
}

}  // namespace

bool UnderCheck() { return CheckJournal() != nullptr; }
bool UnderProfile() { return ProfileJournal() != nullptr; }

void Record(std::string_view json) {
  for (const char* path : {CheckJournal(), ProfileJournal()}) {
    if (path != nullptr) Append(path, std::string(json) + '\n');
  }
}

void Record(const Finding& finding, std::string_view more) {
  if (!UnderCheck() && !UnderProfile()) return;
  const std::string note =
      !finding.note ? "null"
                    : fmt::format(R"({{"file":{},"line":{},"text":{}}})",
                                  JsonString(finding.note->where.file), finding.note->where.line,
                                  JsonString(finding.note->text));
  Record(fmt::format(
      R"({{"record":"finding","kind":"{}","severity":"{}","file":{},"line":{},"message":{},)"
      R"("note":{},"remedy":{},"kernel":{},"block":{},"count":{}{}}})",
      FactsOf(finding.kind).name, finding.severity == Severity::kError ? "error" : "warning",
      JsonString(finding.where.file), finding.where.line, JsonString(finding.message), note,
      JsonString(finding.Remedy()), JsonString(finding.kernel), finding.block, finding.count,
      more));
}

}  // namespace foothill
