#include "aicore/observers/callers.h"

#include <execinfo.h>

#include <algorithm>

#include "base/journal.h"

namespace foothill::checks {

Callers Callers::Capture(const void* fault) {
  Callers callers;
  void** first = callers.frames_.data();
  void** end = first + backtrace(first, static_cast<int>(callers.frames_.size()));
  if (void** interrupted = std::find(first, end, fault); interrupted != end) {
    end = std::copy(interrupted, end, first);
    *first = static_cast<char*>(*first) +
             1;  // like the others, it now points past its instruction's start
  }
  callers.count_ = static_cast<int>(end - first);
  return callers;
}

std::vector<CodeAddress> Callers::Addresses() const {
  return CodeAddressesOf({frames_.data(), static_cast<size_t>(count_)});
}

void RecordOnHost(const Finding& finding, const Callers& callers, const Callers& other) {
  Record(finding, callers.Addresses(), other.Addresses());
}

}  // namespace foothill::checks
