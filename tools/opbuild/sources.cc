#include "opbuild/sources.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace foothill::opbuild {
namespace {

namespace fs = std::filesystem;

bool IsSourceFile(const fs::path& file) {
  const std::string extension = file.extension();
  return EqualIgnoringCase(extension, ".cpp") || EqualIgnoringCase(extension, ".cc") ||
         EqualIgnoringCase(extension, ".asc");
}

bool IsApiHeader(const fs::path& file) {
  return file.filename().native().starts_with("aclnn") && file.extension() == ".h";
}

void AddFiles(const fs::path& folder, bool (*is_wanted)(const fs::path&),
              std::vector<fs::path>& files) {
  if (!fs::is_directory(folder)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (is_wanted(entry.path()) && !entry.path().filename().native().starts_with('.'))
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
}

}  // namespace

Sources SourcesOf(const std::vector<fs::path>& folders) {
  Sources sources;
  for (const fs::path& given : folders) {
    const auto has = [&](const char* name) { return fs::is_directory(given / name); };
    // One folder may hold the kernel or the interface of an operator that another defines.
    const bool may_be_part =
        folders.size() > 1 && (has("op_host") || has("op_kernel") || has("op_api"));
    for (const char* name : {"op_host", "op_kernel"}) {
      if (!has(name) && !may_be_part)
        throw std::invalid_argument(
            fmt::format("{} has no folder {}", Quoted(given.native()), name));
    }
    const fs::path folder = fs::canonical(given);
    AddFiles(folder / "op_host", IsSourceFile, sources.hosts);
    AddFiles(folder / "op_kernel", IsSourceFile, sources.kernels);
    for (const char* name : {"op_api", "op_host/op_api"}) {
      AddFiles(folder / name, IsSourceFile, sources.apis);
      AddFiles(folder / name, IsApiHeader, sources.api_headers);
    }
  }
  if (sources.hosts.empty()) throw std::invalid_argument("op_host has no .cpp file");
  return sources;
}

}  // namespace foothill::opbuild
