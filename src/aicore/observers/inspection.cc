#include "aicore/observers/inspection.h"

#include "aicore/observers/alignment.h"
#include "aicore/observers/core_race.h"
#include "aicore/observers/fractal_order.h"
#include "aicore/observers/gm_bounds.h"
#include "aicore/observers/missing_sync.h"
#include "aicore/observers/pipe_race.h"
#include "aicore/observers/profile.h"
#include "aicore/observers/uninitialized.h"
#include "aicore/observers/unsupported_type.h"
#include "base/journal.h"
#include "base/settings.h"

namespace foothill::checks {

std::vector<Finding> Inspect(const aicore::Kernel& kernel) {
  const Settings& settings = CurrentSettings();
  aicore::Findings findings(kernel.is_users);
  CoreRace::Shared races;
  Profile::Shared profile;
  Overtaken overtaken(kernel);
  const auto equip = [&](aicore::Core& core) {
    auto observers = std::make_shared<std::vector<std::shared_ptr<void>>>();
    const auto add = [&](auto observer) {
      observers->push_back(observer);
      core.events().Subscribe(*observer);
    };
    const auto clocks = std::make_shared<PipeClocks>(core);
    if (settings.Checks(Kind::kPipeRace) || settings.Checks(Kind::kCoreRace)) add(clocks);
    if (settings.Checks(Kind::kGmBounds)) add(std::make_shared<GmBounds>(core));
    if (settings.Checks(Kind::kAlignment)) add(std::make_shared<Alignment>(core));
    if (settings.Checks(Kind::kUninitialized)) add(std::make_shared<Uninitialized>(core));
    if (settings.Checks(Kind::kPipeRace)) add(std::make_shared<PipeRace>(core, *clocks));
    if (settings.Checks(Kind::kFractal) && core.layout().UsesCube())
      add(std::make_shared<FractalOrder>(core));
    if (settings.Checks(Kind::kUnsupportedType)) add(std::make_shared<UnsupportedType>(core));
    if (overtaken.IsPossible()) core.events().Subscribe(overtaken);
    if (UnderProfile()) add(std::make_shared<Profile>(core, profile));
    if (settings.Checks(Kind::kCoreRace) && core.layout().Cores() > 1)
      add(std::make_shared<CoreRace>(core, *clocks, races));
    return observers;
  };
  aicore::Grid(kernel, findings, equip).Run();
  races.Finish(kernel, findings);
  Record(R"({"record":"ran"})");
  if (UnderProfile()) Record(profile.Json(kernel));
  return findings.Sorted();
}

}  // namespace foothill::checks
