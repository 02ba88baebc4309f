#include "base/settings.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <bitset>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <thread>

#include "base/error.h"
#include "base/journal.h"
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

// The list ends before its first id that is no device's. Foothill's own programs need a device, so
// a list that would leave none counts for nothing.
int DeviceCountFromSettings() {
  const int present = CountFrom("FOOTHILL_DEVICES", 0, kMaxDevices);
  const unsigned limit = present == 0 ? kMaxDevices : present;
  const std::string_view list = Variable("ASCEND_RT_VISIBLE_DEVICES");
  std::bitset<kMaxDevices> visible;
  for (size_t at = list.find_first_not_of(", "); at < list.size();
       at = list.find_first_not_of(", ", at)) {
    unsigned id = 0;
    const auto [end, error] = std::from_chars(list.begin() + at, list.end(), id);
    if (error != std::errc() || id >= limit) break;
    visible.set(id);
    at = end - list.begin();
  }
  return visible.any() ? static_cast<int>(visible.count()) : std::max(present, 1);
}

int AllowedCpus() {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) == 0) return CPU_COUNT(&cpus);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

EngineKind EngineNamed(std::string_view name) {
  if (name.empty() || EqualIgnoringCase(name, NameOf(EngineKind::kNative)))
    return EngineKind::kNative;
  if (EqualIgnoringCase(name, NameOf(EngineKind::kAicore))) return EngineKind::kAicore;
  if (EqualIgnoringCase(name, NameOf(EngineKind::kCuda))) return EngineKind::kCuda;
  Fail(ACL_ERROR_INVALID_PARAM, "FOOTHILL_ENGINE is {}; it must be native, aicore or cuda",
       Quoted(name));
}

void ReadChecks(std::string_view text, Settings& settings) {
  if (EqualIgnoringCase(text, "off")) settings.checks = 0;
  if (text.empty() || EqualIgnoringCase(text, "on") || settings.checks == 0) return;
  for (const std::string& part : Split(text, ',')) {
    const std::string_view item = Trimmed(part);
    if (EqualIgnoringCase(item, "strict")) {
      settings.is_strict = true;
      continue;
    }
    const std::optional<Waiver> waiver =
        EqualIgnoringCase(item.substr(0, 3), "no-") ? ParseWaiver(item.substr(3)) : std::nullopt;
    if (!waiver) {
      Fail(ACL_ERROR_INVALID_PARAM,
           "FOOTHILL_CHECKS is {}; it must be on, off, or a list such as "
           "strict,no-leak,no-pipe-race@add.cpp:12 of these kinds: {}",
           Quoted(text), CheckNames());
    }
    if (waiver->file.empty()) {
      settings.checks &= ~SetOf(waiver->kind);
    } else {
      settings.waivers.push_back(*waiver);
    }
  }
}

const Soc* SocNamed(std::string_view name) {
  if (const Soc* soc = FindSoc(name)) return soc;
  Fail(ACL_ERROR_INVALID_PARAM, "FOOTHILL_SOC is {}; it must be one of {}", Quoted(name),
       SocNames(kEverySoc));
}

}  // namespace

bool Settings::WaivesSomewhere(Kind kind) const {
  return WaivesEverywhere(kind) || std::ranges::count(waivers, kind, &Waiver::kind) != 0;
}

bool Settings::Waives(Kind kind, std::string_view file, int line) const {
  return WaivesEverywhere(kind) || std::ranges::any_of(waivers, [&](const Waiver& waiver) {
           return waiver.Covers(kind, file, line);
         });
}

Settings ReadSettings() {
  constexpr int kMaxThreads = 1 << 20;
  Settings settings;
  settings.engine = EngineNamed(Variable("FOOTHILL_ENGINE"));
  ReadChecks(Variable("FOOTHILL_CHECKS"), settings);
  if (const std::string_view name = Variable("FOOTHILL_SOC"); !name.empty()) {
    settings.soc = SocNamed(name);
    settings.soc_is_set = true;
  }
  settings.threads =
      std::min(AllowedCpus(), CountFrom("FOOTHILL_THREADS", kMaxThreads, kMaxThreads));
  settings.devices = DeviceCountFromSettings();
  return settings;
}

const Settings& CurrentSettings() {
  const Settings* settings = current_settings.load(std::memory_order_acquire);
  if (settings != nullptr) return *settings;
  // No lock and no function-local static: a fork could copy either while it is held.
  RecordReached(Variable("FOOTHILL_CHECKS"));
  auto fresh = std::make_unique<const Settings>(ReadSettings());
  return current_settings.compare_exchange_strong(settings, fresh.get()) ? *fresh.release()
                                                                         : *settings;
}

bool IsWaived(const Finding& finding) {
  const Settings* settings = current_settings.load(std::memory_order_acquire);
  return settings != nullptr && settings->Waives(finding);
}

void UseSettingsForTest(const Settings& settings) { current_settings = &settings; }

}  // namespace foothill
