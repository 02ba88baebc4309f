#pragma once

#include "accuracy/case.h"

namespace foothill::accuracy {

inline constexpr size_t kMostCaseFileBytes = size_t{64} << 20;

// Throws a std::invalid_argument that names the case and the field.
std::vector<Case> ParseCases(std::string_view text);

}  // namespace foothill::accuracy
