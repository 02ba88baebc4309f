// Any text describes operators or is refused. It also passes for a waiver and for arguments.
#include <cstdlib>

#include "base/text.h"
#include "base/waiver.h"
#include "toolkit/options.h"
#include "toolkit/skeleton.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  for (const std::string& line : foothill::Split(text, '\n')) {
    const std::optional<foothill::Waiver> waiver = foothill::ParseWaiver(line);
    if (waiver && !waiver->Covers(waiver->kind, waiver->file, waiver->line)) std::abort();
    foothill::toolkit::Options(foothill::Split(line, ' ')).Get({"out"});
  }
  try {
    for (const auto& [path, contents] : foothill::toolkit::SkeletonOf(text, "a", "", {"b"})) {
      if (path.parent_path() != "op_host" && path.parent_path() != "op_kernel") std::abort();
    }
  } catch (const std::runtime_error&) {
    return 0;
  }
  return 0;
}
