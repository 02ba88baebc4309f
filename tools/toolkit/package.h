// The .run file that installs a vendor's folder.
#pragma once

#include <filesystem>

namespace foothill::toolkit {

// The file is a shell script, followed by the folder's op_api/ as a tar archive.
void WritePackage(const std::filesystem::path& install, const std::filesystem::path& vendor,
                  const std::filesystem::path& file);

}  // namespace foothill::toolkit
