// Ways to run the same test under other settings and on other SIMD targets.
#pragma once

#include <functional>

#include "base/settings.h"

namespace foothill::test {

// FOOTHILL_ENGINE still holds, which is how the same tests run on every engine.
class WithSettings {
 public:
  explicit WithSettings(const Settings& settings);
  ~WithSettings();
  WithSettings(const WithSettings&) = delete;
  WithSettings& operator=(const WithSettings&) = delete;

 private:
  Settings settings_;
  const Settings* outer_;
};

inline Settings OnSoc(std::string_view name) { return {.soc = FindSoc(name), .soc_is_set = true}; }

// Every target that this machine has; or once, on the cuda engine.
void ForEachSimdTarget(const std::function<void()>& body);

}  // namespace foothill::test
