// A base must outlive the archives that are made against it, so it is kept apart from them.
#pragma once

#include "compress/tree.h"
#include "foothill/archive.h"

namespace foothill::files {

// The base's files become inputs of the tree, so that no output replaces one.
archive::Base OpenBase(const std::vector<std::string>& bases, Tree& tree);

// Throws if removing the input would take a file from a base, or if the output would join one.
void RequireApartFromBases(const Tree& tree, const std::filesystem::path& output,
                           const std::vector<std::string>& bases);

}  // namespace foothill::files
