// compile_commands.json, from which clangd and other editors learn how a file is compiled.
#pragma once

#include <filesystem>
#include <map>

#include "cc/word_lists.h"

namespace foothill::opbuild {

using EditorCommands = std::map<std::filesystem::path, compiler::Words>;

// Adds the commands to the folder's file. It does nothing if the folder is read-only, or if another
// program wrote that file.
void TellEditor(const std::filesystem::path& folder, const EditorCommands& commands);

}  // namespace foothill::opbuild
