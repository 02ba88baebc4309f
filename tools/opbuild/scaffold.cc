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

// The example's folder has its operator's name.
std::string Renamed(const std::string& text, const std::filesystem::path& example,
                    const std::string& type) {
  const std::string own = example.filename();
  return Replaced(Replaced(text, CamelCase(own), type), own, SnakeCase(type));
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
    if (!entry.is_regular_file() || extension == ".pyc" || extension == ".json" ||
        relative.starts_with("build/") || relative.starts_with('.'))
      continue;
    const std::filesystem::path file = folder / Renamed(relative, example, type);
    MakeFolder(file.parent_path());
    WriteFile(file, Renamed(ReadFile(entry.path()), example, type));
    if (extension == ".sh")
      std::filesystem::permissions(file, std::filesystem::perms::owner_exec,
                                   std::filesystem::perm_options::add);
  }
}

}  // namespace foothill::opbuild
