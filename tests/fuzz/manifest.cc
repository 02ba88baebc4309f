// Any records are refused, or give a manifest that can be written and read again.
#include "archive/manifest.h"

#include <cstdlib>
#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using foothill::archive::Manifest;
  std::string records;
  try {
    records = Manifest::Parse({reinterpret_cast<const char*>(data), size}).Records();
  } catch (const std::runtime_error&) {
    return 0;
  }
  if (Manifest::Parse(records).Records() != records) std::abort();
  return 0;
}
