// The edits that need to know which functions are a kernel's.
#pragma once

#include "cc/tokens.h"

namespace foothill::compiler {

// With this flag the headers define __aicore__ as the mark, so the text must go through
// TakeCoreMarks.
inline constexpr const char* kMarkFunctionsFlag = "-DFOOTHILL_MARKS_FUNCTIONS";
inline constexpr std::string_view kCoreMark = "foothill_for_core";

// Makes the two edits below, and takes the marks out. Every token stays on its line.
std::string TakeCoreMarks(std::string_view preprocessed);

// Ascend's compiler inlines a kernel's functions, so two files may each have a class KernelAdd. The
// host's linker would keep one of the two, so this makes them the file's own.
void KeepDefinitionsApart(Tokens& tokens, size_t number_of_file);

// Adds the notes of ascendc/kernel/refused.h to the lines that Ascend's compiler would refuse.
void NoteRefusedCode(Tokens& tokens, std::string_view text);

}  // namespace foothill::compiler
