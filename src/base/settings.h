// The FOOTHILL_ environment variables.
#pragma once

#include <string_view>

#include "base/finding.h"
#include "base/soc.h"
#include "base/waiver.h"

namespace foothill {

inline constexpr int kMaxDevices = 64;

enum class EngineKind : uint8_t { kNative, kAicore, kCuda };

inline constexpr EngineKind kEngineKinds[] = {EngineKind::kNative, EngineKind::kAicore,
                                              EngineKind::kCuda};

constexpr std::string_view NameOf(EngineKind engine) {
  return engine == EngineKind::kNative   ? "native"
         : engine == EngineKind::kAicore ? "aicore"
                                         : "cuda";
}

struct Settings {
  const Soc* soc = Socs().data();
  bool soc_is_set = false;
  int threads = 1;
  int devices = 1;
  EngineKind engine = EngineKind::kNative;
  KindSet checks = kEveryKind;    // none for FOOTHILL_CHECKS=off, which waives nothing
  std::vector<Waiver> waivers{};  // those that name a file
  bool is_strict = false;  // Kernels are taken to be built with no automatic synchronisation.

  bool Checks(Kind kind) const { return (checks & SetOf(kind)) != 0; }

  bool WaivesEverywhere(Kind kind) const { return checks != 0 && !Checks(kind); }
  bool WaivesSomewhere(Kind kind) const;
  bool Waives(Kind kind, std::string_view file, int line) const;
  bool Waives(const Finding& finding) const {
    return Waives(finding.kind, finding.where.file, finding.where.line);
  }

  // Support tables hold only when a product was asked for.
  bool SocIsAmong(SocFamilies families) const {
    return !soc_is_set || (soc->family & families) != 0;
  }
};

// Throws an Error that lists the good values, for a variable with a bad one.
Settings ReadSettings();

// What the first successful ReadSettings gave.
const Settings& CurrentSettings();

// This reads no variable, so it cannot fail: nothing is waived before the settings have been read.
bool IsWaived(const Finding& finding);

// `settings` must outlive its use.
void UseSettingsForTest(const Settings& settings);

}  // namespace foothill
