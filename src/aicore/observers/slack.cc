// A view that an operator is given runs past its allocation, and only a huge page's slack saves it.
#include <fmt/format.h>

#include "aicore/observers/callers.h"
#include "base/journal.h"
#include "base/settings.h"
#include "runtime/host_events.h"

namespace foothill::checks {
namespace {

class SlackUse {
 public:
  static void On(const SlackUsed& use) {
    if (!CurrentSettings().Checks(Kind::kGmBounds)) return;
    RecordOnHost({.kind = Kind::kGmBounds,
                  .severity = Severity::kWarning,
                  .message = fmt::format("{} covers bytes {} to {} of an allocation of {} bytes",
                                         use.name, use.bytes.begin, use.bytes.end, use.size),
                  .remedy = "allocate more; this works only while the rest of the 2 MiB page is "
                            "unused"},
                 Callers::Capture());
  }
};

[[maybe_unused]] const bool kWarnsOfSlack =
    UnderCheck() && (host_events.Subscribe(*new SlackUse), true);

}  // namespace
}  // namespace foothill::checks
