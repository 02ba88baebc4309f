// The files that options such as --json name.
#pragma once

#include <string>
#include <vector>

#include "os/inputs.h"

namespace foothill::cli {

// A program's file, its standard input, and every file that an argument names, as FILE or
// NAME=FILE.
Inputs InputsOfProgram(const std::vector<std::string>& command);

// Call this before any work, with the options' values; an empty one is skipped. It refuses a report
// that is an input, is another report, or cannot be written.
//
// A report named `-` gets standard output to itself: its value becomes another name for that
// stream, and whatever else would be printed there goes to standard error.
void PrepareReports(const Inputs& inputs, std::initializer_list<std::string*> reports);

}  // namespace foothill::cli
