#pragma once

#include "accuracy/runner.h"

namespace foothill::accuracy {

std::string AsTable(const std::vector<Outcome>& outcomes);
std::string AsJson(const std::vector<Outcome>& outcomes);
std::string AsJunit(const std::vector<Outcome>& outcomes);

}  // namespace foothill::accuracy
