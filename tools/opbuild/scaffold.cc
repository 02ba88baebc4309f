#include "opbuild/scaffold.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/function_ref.h"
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

// The examples of a checkout may have been run, and what that left behind is not copied.
bool IsLeftOver(const std::filesystem::path& relative) {
  return relative.extension() == ".pyc" || relative.extension() == ".so" ||
         relative.filename() == "compile_commands.json" ||
         std::ranges::any_of(relative, [](const std::filesystem::path& part) {
           return part == "build" || part.native().starts_with('.');
         });
}

// `edit` is applied to each file's name and to its text.
void CopyToNewFolder(const std::filesystem::path& source, const std::filesystem::path& folder,
                     FunctionRef<std::string(const std::string&)> edit) {
  // `new/../old` does not exist, but it will once the folder `new` is made.
  const std::filesystem::path place = std::filesystem::weakly_canonical(folder);
  if (std::filesystem::exists(place) &&
      !(std::filesystem::is_directory(place) && std::filesystem::is_empty(place)))
    throw std::invalid_argument(
        fmt::format("{} exists already; use it, or name another folder", Quoted(folder.native())));
  // The list comes first, because the new folder may lie inside the source.
  const std::vector<std::filesystem::directory_entry> entries(
      std::filesystem::recursive_directory_iterator(source), {});
  const auto held = UnfinishedPath::Hold();  // A signal must not leave half a folder.
  for (const auto& entry : entries) {
    const std::filesystem::path relative = entry.path().lexically_relative(source);
    if (!entry.is_regular_file() || IsLeftOver(relative)) continue;
    const std::filesystem::path file = folder / edit(relative);
    MakeFolder(file.parent_path());
    WriteFile(file, edit(ReadFile(entry.path())));
    if (relative.extension() == ".sh")
      std::filesystem::permissions(file, std::filesystem::perms::owner_exec,
                                   std::filesystem::perm_options::add);
  }
}

}  // namespace

void WriteNewOperator(const std::string& name, const std::filesystem::path& example,
                      const std::filesystem::path& folder) {
  const std::string type = CamelCase(name);
  if (!IsIdentifier(name) || !IsIdentifier(type))
    throw std::invalid_argument(
        fmt::format("the name is {}; it must be like MyOperator or my_operator", Quoted(name)));
  CopyToNewFolder(example, folder,
                  [&](const std::string& text) { return Renamed(text, example, type); });
}

void CopyExamples(const std::filesystem::path& examples, const std::filesystem::path& folder) {
  CopyToNewFolder(examples, folder, [](const std::string& text) { return text; });
}

}  // namespace foothill::opbuild
