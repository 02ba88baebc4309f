// Where packages of users' operators are installed.
#pragma once

#include <filesystem>
#include <vector>

namespace foothill {

// This path is within a vendor's folder.
inline constexpr const char* kVendorLibrary = "op_api/lib/libcust_opapi.so";

// This vendor's folder only leads to Foothill's own headers and library.
inline constexpr std::string_view kOwnVendor = "customize_nn";

// The paths are sorted. There are none if the folder cannot be read.
std::vector<std::filesystem::path> EntriesOf(const std::filesystem::path& folder);

// Gives the folders in OPP/vendors that have a library, in the order of config.ini's load_priority.
std::vector<std::filesystem::path> VendorsIn(const std::filesystem::path& opp);

// Gives the vendors of ASCEND_CUSTOM_OPP_PATH, and then those of ASCEND_OPP_PATH.
std::vector<std::filesystem::path> InstalledVendors();

}  // namespace foothill
