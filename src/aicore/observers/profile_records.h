// Where the profile of each launch goes: to `foothill profile`, and to a program that asks for
// them.
#pragma once

#include <string>
#include <vector>

namespace foothill::checks {

bool IsProfiling();
void RecordProfile(const std::string& json);

}  // namespace foothill::checks

#pragma GCC visibility push(default)
namespace foothill::direct {

// Between these two calls, every launch of the process is profiled. The second takes what the first
// gave, and gives a record in JSON for each launch. Pairs of them may nest or overlap.
size_t BeginProfiles();
std::vector<std::string> EndProfiles(size_t first);

}  // namespace foothill::direct
#pragma GCC visibility pop
