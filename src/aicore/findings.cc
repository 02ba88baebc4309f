#include "aicore/findings.h"

#include <algorithm>

#include "base/journal.h"
#include "base/report.h"
#include "base/settings.h"

namespace foothill::aicore {

void Findings::Add(Finding finding, Step step) {
  if (heeds_waivers_ && IsWaived(finding)) return;
  Entry entry{std::move(finding), step};
  const std::lock_guard lock(mutex_);
  const auto [kept, is_new] = by_site_.try_emplace(
      {entry.finding.kind, entry.finding.severity, entry.finding.where}, entry);
  if (is_new) return RecordEarly(entry.finding);
  const int64_t count = kept->second.finding.count + entry.finding.count;
  if (entry.Order() < kept->second.Order()) kept->second = std::move(entry);
  kept->second.finding.count = count;
}

std::vector<Finding> Findings::Sorted() const {
  const std::lock_guard lock(mutex_);
  std::multimap<std::pair<int64_t, Step>, const Finding*> ordered;
  for (const auto& [site, entry] : by_site_) ordered.emplace(entry.Order(), &entry.finding);
  std::vector<Finding> sorted;
  sorted.reserve(ordered.size());
  for (const auto& [order, finding] : ordered) sorted.push_back(*finding);
  return sorted;
}

void Findings::PublishUnfinished() const {
  for (const Finding& finding : Sorted()) Publish(finding);
}

}  // namespace foothill::aicore
