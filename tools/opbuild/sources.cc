#include "opbuild/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "base/text.h"
#include "os/files.h"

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

void AddListed(const std::vector<fs::path>& listed, std::vector<fs::path>& files) {
  for (const fs::path& given : listed) {
    const fs::path path = fs::canonical(given);
    if (fs::is_regular_file(path) && IsSourceFile(path) && std::ranges::count(files, path) == 0)
      files.push_back(path);
    AddFiles(path, IsSourceFile, files);
  }
}

std::vector<std::string> IncludedBy(const fs::path& file) {
  static const std::regex kInclude(R"(^\W{0,80}#\s{0,80}include\s{0,80}["<]([^">]{1,250})[">])");
  std::vector<std::string> names;
  for (const std::string& line : Split(ReadFile(file), '\n')) {
    std::smatch found;
    const bool is_comment = Trimmed(line).starts_with('/') || Trimmed(line).starts_with('*');
    if (!is_comment &&
        std::regex_search(line, found, kInclude, std::regex_constants::match_continuous))
      names.push_back(found[1]);
  }
  return names;
}

// The list grows as it is read, so that the neighbours' own neighbours are found too.
void AddIncludedNeighbours(std::vector<fs::path>& headers) {
  for (size_t i = 0; i < headers.size(); ++i) {
    for (const std::string& name : IncludedBy(headers[i])) {
      const fs::path neighbour = headers[i].parent_path() / name;
      if (name.find('/') == std::string::npos && fs::is_regular_file(neighbour) &&
          std::ranges::count(headers, neighbour) == 0)
        headers.push_back(neighbour);
    }
  }
}

}  // namespace

std::string UnsupportedHeaderIn(const Sources& sources, const fs::path& include) {
  for (const fs::path& file : sources.apis) {
    for (const std::string& name : IncludedBy(file)) {
      const bool is_ascends = name.starts_with("opdev/") || name.starts_with("aclnn_kernels/") ||
                              name.starts_with("level0/");
      if (is_ascends && !fs::exists(include / name) && !fs::exists(file.parent_path() / name))
        return name;
    }
  }
  return "";
}

Sources SourcesOf(const std::vector<fs::path>& folders, const Sources& listed) {
  Sources sources;
  AddListed(listed.hosts, sources.hosts);
  AddListed(listed.kernels, sources.kernels);
  AddListed(listed.apis, sources.apis);
  for (const fs::path& file : sources.apis)
    AddFiles(file.parent_path(), IsApiHeader, sources.api_headers);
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
  AddIncludedNeighbours(sources.api_headers);
  return sources;
}

}  // namespace foothill::opbuild
