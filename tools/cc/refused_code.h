// Adds notes to a kernel's functions, at the lines that Ascend's compiler would refuse. The notes
// are in ascendc/kernel/refused.h, and report as they run.
#pragma once

#include <string>
#include <string_view>

namespace foothill::compiler {

// With this flag the headers mark each __aicore__ function, so the text must go through the
// function below, which takes the marks out again.
inline constexpr const char* kMarkFunctionsFlag = "-DFOOTHILL_MARKS_FUNCTIONS";

// Every token stays on its line.
std::string WithNotesOnRefusedCode(std::string_view preprocessed);

}  // namespace foothill::compiler
