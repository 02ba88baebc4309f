#include "compress/placement.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <map>

#include "base/text.h"
#include "os/files.h"

namespace foothill::files {

Placement::Placement(const Tree& tree, std::filesystem::path target, bool force, Naming naming)
    : tree_(tree), target_(std::move(target)), force_(force), naming_(naming) {
  if (tree.is_folder && target_ == "-")
    throw std::invalid_argument("a folder cannot go to standard output");
  RequireFree(target_, tree.is_folder);
  if (!tree.is_folder) return;
  if (tree.inputs.Has(std::filesystem::absolute(target_).parent_path()))
    throw std::runtime_error(Quoted(target_.native()) + " is inside the input");
  RequireDistinctNames();
  merges_ = std::filesystem::exists(target_);
  for (const std::filesystem::path& folder : tree.folders) RequireFree(target_ / folder, true);
  for (const std::filesystem::path& file : tree.files) RequireFree(target_ / naming_(file), false);

  const auto held = UnfinishedPath::Hold();
  const std::filesystem::path& hidden =
      staging_
          .emplace(UnfinishedPath::HiddenNameIn(merges_ ? target_ : target_.parent_path()), target_)
          .path();
  const auto make = [&](const std::filesystem::path& folder) {
    const auto like = std::filesystem::status(tree.root / folder).permissions();
    if (mkdir((hidden / folder).c_str(), (static_cast<mode_t>(like) & 0777) | 0700) != 0)
      FailOnFile("write", folder.empty() ? target_ : target_ / folder);
  };
  make({});
  for (const std::filesystem::path& folder : tree.folders) make(folder);
}

void Placement::RequireDistinctNames() const {
  std::map<std::filesystem::path, std::filesystem::path> origins;
  for (const std::filesystem::path& folder : tree_.folders) origins[folder] = folder;
  for (const std::filesystem::path& file : tree_.files) {
    const auto [taken, is_new] = origins.try_emplace(naming_(file), file);
    if (is_new) continue;
    throw std::runtime_error(fmt::format(
        "{} and {} would both become {}", Quoted(tree_.PathOf(taken->second).native()),
        Quoted(tree_.PathOf(file).native()), Quoted((target_ / taken->first).native())));
  }
}

void Placement::RequireFree(const std::filesystem::path& path, bool is_folder) const {
  tree_.inputs.RefuseAsOutput(path);
  const std::string name = Quoted(path.native());
  std::error_code unreadable;
  if (path == "-" || !std::filesystem::exists(std::filesystem::symlink_status(path, unreadable)))
    return;
  if (!tree_.is_folder && IsWrittenInPlace(path) && !std::filesystem::is_block_file(path)) return;
  if (std::filesystem::is_directory(path) != is_folder)
    throw std::runtime_error(name + (is_folder ? " exists, and is not a folder" : " is a folder"));
  if (!force_) throw std::runtime_error(name + " exists; -f replaces it");
}

void Placement::Commit() {
  if (!staging_) return;
  const auto held = UnfinishedPath::Hold();
  if (merges_) {
    for (const std::filesystem::path& folder : tree_.folders)
      std::filesystem::create_directory(target_ / folder, staging_->path() / folder);
    for (const std::filesystem::path& file : tree_.files)
      Rename(PathFor(file), target_ / naming_(file), true);
    for (const std::filesystem::path& name : extras_)
      Rename(staging_->path() / name, target_ / name, true);
  }
  const std::filesystem::path& top = merges_ ? target_ : staging_->path();
  for (const std::filesystem::path& folder : tree_.folders) FlushFolder(top / folder);
  FlushFolder(top);
  if (!merges_) Rename(top, target_, false);
  FlushFolder(target_.parent_path());
}

}  // namespace foothill::files
