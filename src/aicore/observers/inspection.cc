#include "aicore/observers/inspection.h"

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "aicore/observers/alignment.h"
#include "aicore/observers/core_race.h"
#include "aicore/observers/field_limits.h"
#include "aicore/observers/flag_use.h"
#include "aicore/observers/fractal_order.h"
#include "aicore/observers/gm_bounds.h"
#include "aicore/observers/missing_sync.h"
#include "aicore/observers/operand_overlap.h"
#include "aicore/observers/pipe_race.h"
#include "aicore/observers/profile.h"
#include "aicore/observers/profile_records.h"
#include "aicore/observers/refused_code.h"
#include "aicore/observers/scratch_room.h"
#include "aicore/observers/stream_race.h"
#include "aicore/observers/uninitialized.h"
#include "aicore/observers/unsupported_type.h"
#include "aicore/observers/unwritten_output.h"
#include "aicore/timing/timeline.h"
#include "base/journal.h"
#include "base/settings.h"

namespace foothill::checks {
namespace {

// The observers of one launch: those that its cores share, and the making of each core's own.
class Inspection {
 public:
  explicit Inspection(const aicore::Kernel& kernel) : kernel_(kernel), overtaken_(kernel) {
    if (UnderCheck() && settings_.Checks(Kind::kUnwrittenOutput) && !kernel.outputs.empty())
      unwritten_.emplace(kernel);
    if (IsProfiling()) time_.emplace(kernel, std::getenv(kProfileTraceVariable) != nullptr);
  }

  std::shared_ptr<void> Equip(aicore::Core& core) {
    auto observers = std::make_shared<std::vector<std::shared_ptr<void>>>();
    const auto add = [&](auto observer) {
      observers->push_back(observer);
      core.events().Subscribe(*observer);
    };
    const auto checks = [&](Kind kind) { return settings_.Checks(kind); };
    const auto clocks = std::make_shared<PipeClocks>(core);
    if (checks(Kind::kPipeRace) || checks(Kind::kCoreRace)) add(clocks);
    if (checks(Kind::kGmBounds)) add(std::make_shared<GmBounds>(core));
    if (checks(Kind::kAlignment)) add(std::make_shared<Alignment>(core));
    if (checks(Kind::kUninitialized)) add(std::make_shared<Uninitialized>(core));
    if (checks(Kind::kPipeRace))
      add(std::make_shared<PipeRace>(core, *clocks, settings_.is_strict && kernel_.is_users));
    if (checks(Kind::kFractal) && core.layout().UsesCube())
      add(std::make_shared<FractalOrder>(core));
    if (checks(Kind::kUnsupportedType)) add(std::make_shared<UnsupportedType>(core));
    if (checks(Kind::kLimit)) add(std::make_shared<FieldLimits>(core));
    if (checks(Kind::kOverlap)) add(std::make_shared<OperandOverlap>(core));
    if (checks(Kind::kScratch)) add(std::make_shared<ScratchRoom>(core));
    if (checks(Kind::kFlag)) add(std::make_shared<FlagUse>(core));
    if (checks(Kind::kCompiler)) add(std::make_shared<RefusedCode>(core));
    if (overtaken_.IsPossible()) core.events().Subscribe(overtaken_);
    if (on_stream_.MayRace()) core.events().Subscribe(on_stream_);
    if (unwritten_) core.events().Subscribe(*unwritten_);
    if (time_) {
      add(std::make_shared<Profile>(core, profile_));
      add(std::make_shared<timing::Timeline>(core, *time_));
    }
    if (checks(Kind::kCoreRace) && core.layout().Cores() > 1)
      add(std::make_shared<CoreRace>(core, *clocks, races_));
    return observers;
  }

  void Finish(aicore::Findings& findings) {
    races_.Finish(kernel_, findings);
    if (unwritten_) unwritten_->Finish(findings);
    Record(R"({"record":"ran"})");
    if (!time_) return;
    nlohmann::json record = profile_.Json(kernel_);
    record["time"] = time_->Json();
    RecordProfile(record.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }

 private:
  const Settings& settings_ = CurrentSettings();
  const aicore::Kernel& kernel_;
  CoreRace::Shared races_;
  Overtaken overtaken_;
  KernelOnStream on_stream_;
  std::optional<UnwrittenOutput> unwritten_;
  Profile::Shared profile_;
  std::optional<timing::LaunchTime> time_;
};

}  // namespace

std::vector<Finding> Inspect(const aicore::Kernel& kernel) {
  aicore::Findings findings(kernel.is_users);
  Inspection inspection(kernel);
  aicore::Grid(kernel, findings, [&](aicore::Core& core) { return inspection.Equip(core); }).Run();
  inspection.Finish(findings);
  return findings.Sorted();
}

}  // namespace foothill::checks
