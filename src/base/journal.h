// How `foothill check` and `foothill profile` hear from a program and all its children: each
// appends lines of JSON to the file that the tool named in the environment.
#pragma once

#include <array>
#include <atomic>
#include <climits>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "base/source_lines.h"

namespace foothill {

// These are not settings for users: only the tool sets them.
inline constexpr const char* kCheckJournalVariable = "FOOTHILL_CHECK_JOURNAL";
inline constexpr const char* kProfileJournalVariable = "FOOTHILL_PROFILE_JOURNAL";
inline constexpr const char* kProfileTraceVariable = "FOOTHILL_PROFILE_TRACE";

// A write to the journal can fail in many ways, but an addition in memory cannot. So each record is
// counted here first, and the tool compares. This is a System V segment, which needs no descriptor,
// path or disk. The journal's name ends in a dot and the segment's id.
struct JournalCount {
  std::atomic<int64_t> records;
  std::array<char, PATH_MAX> journal;  // its path, since ids are used again
};

bool UnderCheck();
bool UnderProfile();

// The functions below do nothing outside the tools.

// The text is one JSON object, without its newline.
void Record(std::string_view json);

// `checks` is this process's FOOTHILL_CHECKS.
void RecordReached(std::string_view checks);

// The tool prints this finding. If it has frames, the tool puts it, and its note, at their lines.
void Record(const Finding& finding, const std::vector<CodeAddress>& frames = {},
            const std::vector<CodeAddress>& note_frames = {});

// This process prints the finding itself.
void RecordPrinted(const Finding& finding);

// The finding's launch is still running. The tool uses this only if no final record follows.
void RecordEarly(const Finding& finding);

// The launch ended before all its blocks had run.
void RecordCutShort(std::string_view kernel);

// If one `foothill check` runs inside another, this passes a record on to the outer one.
void RecordForOuterCheck(std::string_view json);

// Makes the tool fail. This is safe in a signal handler.
void CountLostRecord();

// The tool fails if the program ends while one of these is alive.
class PendingLaunch {
 public:
  explicit PendingLaunch(std::string_view kernel);
  ~PendingLaunch();
  PendingLaunch(const PendingLaunch&) = delete;
  PendingLaunch& operator=(const PendingLaunch&) = delete;

 private:
  std::string closing_record_;
};

}  // namespace foothill
