// A compressed folder's manifest, as the commands write it and use it.
#pragma once

#include "archive/manifest.h"
#include "compress/placement.h"

namespace foothill::files {

// It also keeps the entries of a manifest that the target has already.
void WriteManifest(const Tree& tree, Placement& placement);

// Takes the manifest out of the tree's files. Throws if it is damaged.
archive::Manifest TakeManifest(Tree& tree);

// Gives what was written the times and the modes that the manifest has. A folder that was there
// before keeps its own.
void RestoreTimesAndModes(const archive::Manifest& manifest, const Tree& tree,
                          const Placement& placement);

}  // namespace foothill::files
