#include "compress/folder_record.h"

#include <fcntl.h>

#include "foothill/archive.h"
#include "os/output_file.h"

namespace foothill::files {

void WriteManifest(const Tree& tree, Placement& placement) {
  archive::Manifest manifest = archive::Manifest::Of(placement.target());
  std::erase_if(manifest.entries, [&](const auto& each) {
    return !each.second.is_folder &&
           !std::filesystem::exists(placement.target() / (each.first + std::string(kSuffix)));
  });
  const auto add = [&](const std::filesystem::path& entry) {
    struct stat facts {};
    if (stat((tree.root / entry).c_str(), &facts) != 0) FailOnFile("read", tree.root / entry);
    manifest.entries[entry] = {S_ISDIR(facts.st_mode), facts.st_mode & 0777U, facts.st_mtim.tv_sec,
                               static_cast<uint32_t>(facts.st_mtim.tv_nsec)};
  };
  add({});
  std::ranges::for_each(tree.folders, add);
  std::ranges::for_each(tree.files, add);
  const std::string records = manifest.Records();
  OutputFile output(placement.PathForExtra(archive::Manifest::kFileName), false, {});
  archive::CompressParts({{records.data(), records.size()}},
                         [&](const void* bytes, size_t size) { output.Write(bytes, size); });
  output.Commit();
}

archive::Manifest TakeManifest(Tree& tree) {
  if (!tree.is_folder) return {};
  std::erase(tree.files, archive::Manifest::kFileName);
  return archive::Manifest::Of(tree.root);
}

void RestoreTimesAndModes(const archive::Manifest& manifest, const Tree& tree,
                          const Placement& placement) {
  const auto restore = [&](const std::filesystem::path& path) {
    const auto found = manifest.entries.find(path);
    if (found == manifest.entries.end()) return;
    const archive::Manifest::Entry& entry = found->second;
    const timespec times[] = {{0, UTIME_OMIT}, {entry.seconds, entry.nanoseconds}};
    // Some file systems have neither, and the bytes are whole all the same.
    utimensat(AT_FDCWD, (placement.target() / path).c_str(), times, 0);
    chmod((placement.target() / path).c_str(), entry.mode);
  };
  for (const std::filesystem::path& file : tree.files) restore(placement.NameOf(file));
  if (placement.merges()) return;
  std::for_each(tree.folders.rbegin(), tree.folders.rend(), restore);
  restore({});
}

}  // namespace foothill::files
