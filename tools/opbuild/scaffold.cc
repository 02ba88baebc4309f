#include "opbuild/scaffold.h"

#include <fmt/format.h>

#include "base/text.h"
#include "opbuild/definitions.h"
#include "os/files.h"

namespace foothill::opbuild {
namespace {

std::string CamelCase(std::string_view name) {
  std::string camel;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_raised = (i == 0 || name[i - 1] == '_') && name[i] >= 'a' && name[i] <= 'z';
    if (name[i] != '_') camel += is_raised ? static_cast<char>(name[i] - 'a' + 'A') : name[i];
  }
  return camel;
}

std::string Renamed(std::string text, const std::string& type) {
  for (const auto& [from, to] : {std::pair<std::string_view, std::string>("ScaledAdd", type),
                                 {"scaled_add", SnakeCase(type)}}) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
      text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace

void WriteNewOperator(const std::string& name, const std::filesystem::path& example,
                      const std::filesystem::path& folder) {
  const std::string type = CamelCase(name);
  if (!IsIdentifier(name) || !IsIdentifier(type))
    throw std::invalid_argument(
        fmt::format("the name is {}; it must be like MyOperator or my_operator", Quoted(name)));
  if (std::filesystem::exists(folder) &&
      !(std::filesystem::is_directory(folder) && std::filesystem::is_empty(folder)))
    throw std::invalid_argument(fmt::format("{} exists already", Quoted(folder.native())));
  for (const auto& entry : std::filesystem::recursive_directory_iterator(example)) {
    const std::filesystem::path extension = entry.path().extension();
    const std::string relative = entry.path().lexically_relative(example);
    // A checkout's copy may have been run.
    if (!entry.is_regular_file() || extension == ".pyc" || relative.starts_with("build/") ||
        relative.starts_with('.'))
      continue;
    const std::filesystem::path file = folder / Renamed(relative, type);
    std::filesystem::create_directories(file.parent_path());
    WriteFile(file, Renamed(ReadFile(entry.path()), type));
    if (extension == ".sh")
      std::filesystem::permissions(file, std::filesystem::perms::owner_exec,
                                   std::filesystem::perm_options::add);
  }
}

}  // namespace foothill::opbuild
