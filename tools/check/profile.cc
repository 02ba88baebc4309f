#include "check/profile.h"

#include <fmt/format.h>

#include "base/journal.h"
#include "check/kernel_profile.h"

namespace foothill::watch {

int Profile(const std::vector<std::string>& command, const std::string& json_path) {
  std::vector<KernelProfile> profiles;
  std::map<std::pair<std::string, size_t>, size_t> places;
  const Outcome outcome = RunWatched(command, kProfileJournalVariable, [&](const Json& record) {
    if (record.at("record") != "launch") return;
    const auto [place, is_new] =
        places.try_emplace({record.at("kernel"), record.at("blocks").size()}, profiles.size());
    (is_new ? profiles.emplace_back() : profiles[place->second]).Add(record);
  });
  if (outcome.reached_foothill && outcome.IsComplete() && profiles.empty()) {
    fmt::print(stderr,
               "foothill: notice: no kernel ran on the virtual core; for aclnn operators, set "
               "FOOTHILL_ENGINE=aicore\n");
  }
  Json kernels = Json::array();
  for (const KernelProfile& profile : profiles) {
    fmt::print("\n{}", Picture(profile));
    kernels.push_back(ToJson(profile));
  }
  WriteJson(json_path, command, outcome, {{"kernels", kernels}});
  return outcome.ExitStatus();
}

}  // namespace foothill::watch
