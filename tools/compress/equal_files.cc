#include "compress/equal_files.h"

#include "os/input_file.h"

namespace foothill::files {
namespace {

// Below this, an archive of its own costs no more than a page or two.
constexpr off_t kLeastSharedBytes = 4096;

std::string PartOf(InputFile& file, off_t offset, size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(file.ReadAt(static_cast<uint64_t>(offset), bytes.data(), size));
  return bytes;
}

bool HaveSameBytes(InputFile& a, InputFile& b) {
  constexpr off_t kStep = 1 << 18;
  if (a.facts().st_dev == b.facts().st_dev && a.facts().st_ino == b.facts().st_ino) return true;
  for (off_t done = 0; done < a.facts().st_size; done += kStep) {
    if (PartOf(a, done, kStep) != PartOf(b, done, kStep)) return false;
  }
  return true;
}

}  // namespace

std::map<std::filesystem::path, std::filesystem::path> FindEqualFiles(const Tree& tree) {
  if (!tree.is_folder) return {};
  // Files that agree in size and in their middles, but not in the rest, are compared with only so
  // many others.
  constexpr size_t kMostRivals = 8;
  std::map<std::pair<off_t, size_t>, std::vector<std::filesystem::path>> firsts;
  std::map<std::filesystem::path, std::filesystem::path> equals;
  for (const std::filesystem::path& name : tree.files) {
    InputFile file(tree.PathOf(name));
    const off_t size = file.facts().st_size;
    if (size < kLeastSharedBytes) continue;
    auto& rivals =
        firsts[{size, std::hash<std::string>()(PartOf(file, size / 2, kLeastSharedBytes))}];
    const auto first = std::ranges::find_if(rivals, [&](const std::filesystem::path& rival) {
      InputFile other(tree.PathOf(rival));
      return HaveSameBytes(file, other);
    });
    if (first != rivals.end()) {
      equals[name] = *first;
    } else if (rivals.size() < kMostRivals) {
      rivals.push_back(name);
    }
  }
  return equals;
}

}  // namespace foothill::files
