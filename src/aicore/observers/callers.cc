#include "aicore/observers/callers.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <filesystem>

#include "base/bytes.h"
#include "base/journal.h"
#include "base/text.h"

namespace foothill::checks {
namespace {

const link_map* ModuleAt(const void* address) {
  Dl_info info;
  void* module = nullptr;
  return dladdr1(address, &info, &module, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(module)
                                                                : nullptr;
}

}  // namespace

Callers Callers::Capture(const void* fault) {
  Callers callers;
  void** first = callers.frames_.data();
  void** end = first + backtrace(first, static_cast<int>(callers.frames_.size()));
  if (void** interrupted = std::find(first, end, fault); interrupted != end) {
    end = std::copy(interrupted, end, first);
    *first = static_cast<char*>(*first) +
             1;  // like the others, it now points past its instruction's start
  }
  callers.count_ = static_cast<int>(end - first);
  return callers;
}

std::string Callers::Json() const {
  const link_map* own = ModuleAt(reinterpret_cast<const void*>(&ModuleAt));
  std::string json;
  for (const void* frame : std::span(frames_.data(), static_cast<size_t>(count_))) {
    const link_map* module = ModuleAt(frame);
    if (module == nullptr || module == own) continue;
    std::error_code unreadable;
    const auto path = std::filesystem::canonical(
        *module->l_name == '\0' ? "/proc/self/exe" : module->l_name, unreadable);
    json += fmt::format("{}[{},{}]", json.empty() ? "" : ",", JsonString(path.native()),
                        AddressOf(frame) - 1 - module->l_addr);
  }
  return "[" + json + "]";
}

void RecordOnHost(const Finding& finding, const Callers& callers, const Callers& other) {
  Record(finding, fmt::format(R"(,"frames":{},"note_frames":{})", callers.Json(), other.Json()));
}

}  // namespace foothill::checks
