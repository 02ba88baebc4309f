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

std::string Renamed(const std::string& text, const std::string& type) {
  return Replaced(Replaced(text, "ScaledAdd", type), "scaled_add", SnakeCase(type));
}

}  // namespace

void WriteNewOperator(const std::string& name, const std::filesystem::path& example,
                      const std::filesystem::path& folder) {
  const std::string type = CamelCase(name);
  if (!IsIdentifier(name) || !IsIdentifier(type))
    throw std::invalid_argument(
        fmt::format("the name is {}; it must be like MyOperator or my_operator", Quoted(name)));
  // `new/../old` does not exist, but it will once the folder `new` is made.
  const std::filesystem::path place = std::filesystem::weakly_canonical(folder);
  if (std::filesystem::exists(place) &&
      !(std::filesystem::is_directory(place) && std::filesystem::is_empty(place)))
    throw std::invalid_argument(fmt::format("{} exists already", Quoted(folder.native())));
  const auto held = UnfinishedPath::Hold();  // A signal must not leave half an operator.
  for (const auto& entry : std::filesystem::recursive_directory_iterator(example)) {
    const std::filesystem::path extension = entry.path().extension();
    const std::string relative = entry.path().lexically_relative(example);
    // A checkout's copy may have been run.
    if (!entry.is_regular_file() || extension == ".pyc" || relative.starts_with("build/") ||
        relative.starts_with('.'))
      continue;
    const std::filesystem::path file = folder / Renamed(relative, type);
    MakeFolder(file.parent_path());
    WriteFile(file, Renamed(ReadFile(entry.path()), type));
    if (extension == ".sh")
      std::filesystem::permissions(file, std::filesystem::perms::owner_exec,
                                   std::filesystem::perm_options::add);
  }
}

}  // namespace foothill::opbuild
