#include "support/variations.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <utility>

#include "simd/targets.h"

namespace foothill::test {
namespace {

constexpr Settings kOutermost{.soc = nullptr};
const Settings* innermost = &kOutermost;

}  // namespace

WithSettings::WithSettings(const Settings& settings)
    : settings_(settings), outer_(std::exchange(innermost, &settings_)) {
#ifdef __SANITIZE_THREAD__
  settings_.threads = 1;  // it cannot see how an uninstrumented oneTBB orders its tasks
#endif
  if (ReadSettings().engine != EngineKind::kNative) settings_.engine = ReadSettings().engine;
  UseSettingsForTest(settings_);
}

WithSettings::~WithSettings() {
  innermost = outer_;
  UseSettingsForTest(*innermost);
}

void ForEachSimdTarget(const std::function<void()>& body) {
  if (CurrentSettings().engine == EngineKind::kCuda) return body();
  for (const int64_t target : SimdTargets()) {
    SCOPED_TRACE(SimdTargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(CurrentSimdTarget(), target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace foothill::test
