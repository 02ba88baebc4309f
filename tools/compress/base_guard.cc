#include "compress/base_guard.h"

#include <set>

#include "base/text.h"

namespace foothill::files {
namespace {

// This is where the name itself is, even if it is a link. Two snapshots may link to one blob.
std::filesystem::path PlaceOfName(const std::filesystem::path& path) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path).parent_path()) /
         path.filename();
}

}  // namespace

archive::Base OpenBase(const std::vector<std::string>& bases, Tree& tree) {
  archive::Base base(bases);
  for (const std::string& path : bases) {
    const Tree files(path);
    for (const std::filesystem::path& file : files.files) tree.inputs.Add(files.PathOf(file));
    for (const std::filesystem::path& folder : files.folders) tree.inputs.Add(files.root / folder);
    tree.inputs.Add(files.root);
  }
  return base;
}

void RequireApartFromBases(const Tree& tree, const std::filesystem::path& output,
                           const std::vector<std::string>& bases) {
  std::set<std::filesystem::path> needed;
  for (const std::string& path : bases) {
    const Tree base(path);
    for (const std::filesystem::path& file : base.files)
      needed.insert(
          {PlaceOfName(base.PathOf(file)), std::filesystem::canonical(base.PathOf(file))});
    if (base.is_folder && output != "-" &&
        *PlaceOfName(output).lexically_relative(std::filesystem::canonical(path)).begin() != "..")
      throw std::invalid_argument("the output would be inside the base " + Quoted(path) +
                                  ", so name another with -o");
  }
  for (const std::filesystem::path& file : tree.files) {
    if (!needed.contains(PlaceOfName(tree.PathOf(file)))) continue;
    throw std::invalid_argument(Quoted(tree.PathOf(file).native()) +
                                " is part of its own base, so its archive could not replace it");
  }
}

}  // namespace foothill::files
