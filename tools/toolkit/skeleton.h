// The first sources of an operator, from its description in msopgen's JSON.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace foothill::toolkit {

// The text of each file, by its path in the project.
using Skeleton = std::map<std::filesystem::path, std::string>;

// `only` names one of the file's operators, or is empty for all. `configs` are for AddConfig.
Skeleton SkeletonOf(const std::string& json, const std::filesystem::path& file,
                    const std::string& only, const std::vector<std::string>& configs);

}  // namespace foothill::toolkit
