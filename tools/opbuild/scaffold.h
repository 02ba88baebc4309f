#pragma once

#include <filesystem>
#include <string>

namespace foothill::opbuild {

// Copies the example operator into a new folder, under another name.
void WriteNewOperator(const std::string& name, const std::filesystem::path& example,
                      const std::filesystem::path& folder);

// Copies all the examples as they are. `folder` must be new or empty.
void CopyExamples(const std::filesystem::path& examples, const std::filesystem::path& folder);

}  // namespace foothill::opbuild
