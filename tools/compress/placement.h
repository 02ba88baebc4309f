#pragma once

#include <optional>

#include "compress/tree.h"
#include "os/unfinished.h"

namespace foothill::files {

// Where a tree's outputs go. A folder is made under a hidden name, and appears when all of it is
// there.
class Placement {
 public:
  using Naming = std::filesystem::path (*)(const std::filesystem::path& file);

  // Throws, before any work is done, if something is in the way or the input would be replaced.
  Placement(const Tree& tree, std::filesystem::path target, bool force, Naming naming);

  const std::filesystem::path& target() const { return target_; }
  bool replaces() const { return force_ && !staging_; }
  bool merges() const { return merges_; }
  std::filesystem::path NameOf(const std::filesystem::path& file) const { return naming_(file); }

  // For a file at the top of a folder that stands for none of the tree's.
  std::filesystem::path PathForExtra(const std::filesystem::path& name) {
    return staging_->path() / extras_.emplace_back(name);
  }

  // For one of the tree's files.
  std::filesystem::path PathFor(const std::filesystem::path& file) const {
    return staging_ ? staging_->path() / naming_(file) : target_;
  }

  // Into a folder that exists, the files move one by one. Its other files stay.
  void Commit();

 private:
  void RequireDistinctNames() const;
  void RequireFree(const std::filesystem::path& path, bool is_folder) const;

  const Tree& tree_;
  std::filesystem::path target_;
  bool force_;
  Naming naming_;
  bool merges_ = false;
  std::vector<std::filesystem::path> extras_;
  std::optional<UnfinishedPath> staging_;
};

}  // namespace foothill::files
