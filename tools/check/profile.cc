#include "check/profile.h"

#include <fmt/format.h>

#include "base/journal.h"
#include "check/watched_run.h"
#include "os/files.h"
#include "profile/kernel_profile.h"
#include "profile/trace.h"

namespace foothill::watch {

int Profile(const std::vector<std::string>& command, const ProfileOptions& options) {
  const bool traces = !options.trace_path.empty();
  traces ? setenv(kProfileTraceVariable, "1", 1) : unsetenv(kProfileTraceVariable);
  KernelProfiles profiles;
  Trace trace;
  const Outcome outcome = RunWatched(command, kProfileJournalVariable, [&](const Json& record) {
    if (record.at("record") != "launch") return;
    profiles.Add(record);
    if (traces) trace.Add(record);
  });
  if (outcome.reached_foothill && outcome.IsComplete() && profiles.all().empty()) {
    fmt::print(stderr,
               "foothill: notice: no kernel ran on the virtual core; for aclnn operators, set "
               "FOOTHILL_ENGINE=aicore\n");
  }
  Json kernels = Json::array();
  for (const KernelProfile& profile : profiles.all()) {
    fmt::print("\n{}", Picture(profile));
    kernels.push_back(ToJson(profile));
  }
  WriteJson(options.json_path, command, outcome, {{"kernels", kernels}});
  if (traces) WriteFile(options.trace_path, trace.Text());
  if (trace.is_cut())
    fmt::print(
        stderr,
        "foothill: notice: the trace has only the first instructions; the estimate covers all\n");
  return outcome.ExitStatus();
}

}  // namespace foothill::watch
