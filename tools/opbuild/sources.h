// The files of operators' folders.
#pragma once

#include <filesystem>
#include <vector>

namespace foothill::opbuild {

struct Sources {
  std::vector<std::filesystem::path> hosts{};
  std::vector<std::filesystem::path> kernels{};
  std::vector<std::filesystem::path> apis{};         // from op_api/, or op_host/op_api/
  std::vector<std::filesystem::path> api_headers{};  // those there that callers include
};

// Adds the folders' files to those that are listed. A listed kernel may be a folder of them.
Sources SourcesOf(const std::vector<std::filesystem::path>& folders, const Sources& listed = {});

// Returns a header of Ascend's that op_api/ includes and that folder lacks, or an empty string.
std::string UnsupportedHeaderIn(const Sources& sources, const std::filesystem::path& include);

}  // namespace foothill::opbuild
