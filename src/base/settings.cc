#include "base/settings.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <thread>

#include "base/error.h"
#include "base/text.h"

namespace foothill {
namespace {

std::atomic<const Settings*> current_settings{nullptr};

std::string_view Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

int CountFrom(const char* name, int if_unset, int most) {
  const std::string_view text = Variable(name);
  if (text.empty()) return if_unset;
  int count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || end != text.end() || count < 1 || count > most) {
    Fail(ACL_ERROR_INVALID_PARAM, "{} is {}; it must be a whole number from 1 to {}", name,
         Quoted(text), most);
  }
  return count;
}

int AllowedCpus() {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) == 0) return CPU_COUNT(&cpus);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

void CheckEngine() {
  const std::string_view engine = Variable("FOOTHILL_ENGINE");
  if (engine.empty() || EqualIgnoringCase(engine, kNativeEngine)) return;
  if (EqualIgnoringCase(engine, "aicore") || EqualIgnoringCase(engine, "cuda")) {
    Fail(ACL_ERROR_FEATURE_UNSUPPORTED,
         "FOOTHILL_ENGINE is {}, an engine that this version does not have; use native",
         Quoted(engine));
  }
  Fail(ACL_ERROR_INVALID_PARAM,
       "FOOTHILL_ENGINE is {}; it must be native (this version has neither aicore nor cuda)",
       Quoted(engine));
}

const Soc* SocNamed(std::string_view name) {
  if (const Soc* soc = FindSoc(name)) return soc;
  Fail(ACL_ERROR_INVALID_PARAM, "FOOTHILL_SOC is {}; it must be one of {}", Quoted(name),
       SocNames(kEverySoc));
}

}  // namespace

Settings ReadSettings() {
  constexpr int kMaxThreads = 1 << 20;
  CheckEngine();
  Settings settings;
  if (const std::string_view name = Variable("FOOTHILL_SOC"); !name.empty()) {
    settings.soc = SocNamed(name);
    settings.soc_is_set = true;
  }
  settings.threads =
      std::min(AllowedCpus(), CountFrom("FOOTHILL_THREADS", kMaxThreads, kMaxThreads));
  settings.devices = CountFrom("FOOTHILL_DEVICES", 1, kMaxDevices);
  return settings;
}

const Settings& CurrentSettings() {
  const Settings* settings = current_settings.load(std::memory_order_acquire);
  if (settings != nullptr) return *settings;
  // No lock and no function-local static: a fork could copy either while it is held.
  auto fresh = std::make_unique<const Settings>(ReadSettings());
  return current_settings.compare_exchange_strong(settings, fresh.get()) ? *fresh.release()
                                                                         : *settings;
}

void UseSettingsForTest(const Settings& settings) { current_settings = &settings; }

}  // namespace foothill
