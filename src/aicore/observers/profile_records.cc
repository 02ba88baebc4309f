#include "aicore/observers/profile_records.h"

#include <atomic>

#include "base/journal.h"
#include "runtime/locks.h"

namespace foothill {
namespace {

// These two change only under locks::listeners.
constinit std::atomic<int> profile_askers = 0;
std::vector<std::string>& asked_profiles = *new std::vector<std::string>;

}  // namespace

bool checks::IsProfiling() { return UnderProfile() || profile_askers > 0; }

void checks::RecordProfile(const std::string& json) {
  if (UnderProfile()) Record(json);
  const std::lock_guard lock(locks::listeners);
  if (profile_askers > 0) asked_profiles.push_back(json);
}

size_t direct::BeginProfiles() {
  const std::lock_guard lock(locks::listeners);
  ++profile_askers;
  return asked_profiles.size();
}

std::vector<std::string> direct::EndProfiles(size_t first) {
  const std::lock_guard lock(locks::listeners);
  std::vector<std::string> records(
      asked_profiles.begin() + static_cast<ptrdiff_t>(std::min(first, asked_profiles.size())),
      asked_profiles.end());
  if (--profile_askers == 0) asked_profiles.clear();
  return records;
}

}  // namespace foothill
