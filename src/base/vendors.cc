#include "base/vendors.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <functional>

#include "base/open_file.h"
#include "base/text.h"

namespace foothill {
namespace {

bool IsVendor(const std::filesystem::path& folder) {
  std::error_code unreadable;
  return folder.filename() != kOwnVendor &&
         std::filesystem::exists(folder / kVendorLibrary, unreadable);
}

}  // namespace

std::vector<std::filesystem::path> EntriesOf(const std::filesystem::path& folder) {
  const ClosedStreamsHeld held;
  std::error_code unreadable;
  const std::filesystem::directory_iterator first(folder, unreadable);
  std::vector<std::filesystem::path> entries(begin(first), end(first));
  std::ranges::sort(entries);
  return entries;
}

std::vector<std::filesystem::path> VendorsIn(const std::filesystem::path& opp) {
  std::vector<std::filesystem::path> vendors = EntriesOf(opp / "vendors");
  std::erase_if(vendors, std::not_fn(IsVendor));
  const ClosedStreamsHeld held;
  std::string line;
  std::ifstream config(opp / "vendors/config.ini");
  std::getline(config, line);
  const std::vector<std::string> priority = Split(Trimmed(line.substr(line.find('=') + 1)), ',');
  std::ranges::stable_sort(vendors, {}, [&](const std::filesystem::path& vendor) {
    return std::ranges::find(priority, vendor.filename().native());
  });
  return vendors;
}

std::vector<std::filesystem::path> InstalledVendors() {
  std::vector<std::filesystem::path> vendors;
  for (const char* variable : {"ASCEND_CUSTOM_OPP_PATH", "ASCEND_OPP_PATH"}) {
    const char* list = std::getenv(variable);
    for (const std::string& folder : Split(list == nullptr ? "" : list, ':')) {
      if (folder.empty()) continue;
      if (IsVendor(folder)) vendors.emplace_back(folder);
      std::ranges::copy(VendorsIn(folder), std::back_inserter(vendors));
    }
  }
  return vendors;
}

}  // namespace foothill
