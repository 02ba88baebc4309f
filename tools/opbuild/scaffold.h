#pragma once

#include <filesystem>
#include <string>

namespace foothill::opbuild {

// Copies the example operator into a new folder, under another name.
void WriteNewOperator(const std::string& name, const std::filesystem::path& example,
                      const std::filesystem::path& folder);

}  // namespace foothill::opbuild
