#include "compress/tree.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "os/files.h"

namespace foothill::files {

Tree::Tree(std::filesystem::path path) : root(std::move(path)) {
  std::vector<Identity> above;
  Add({}, above);
}

void Tree::Add(const std::filesystem::path& entry, std::vector<Identity>& above) {
  const std::filesystem::path path = entry.empty() ? root : root / entry;
  struct stat facts {};
  if ((path == "-" ? fstat(STDIN_FILENO, &facts) : stat(path.c_str(), &facts)) != 0)
    FailOnFile("read", path);
  const Identity identity(facts.st_dev, facts.st_ino);
  inputs.Add(path);
  if (!S_ISDIR(facts.st_mode) || path == "-") {
    if (is_folder && !S_ISREG(facts.st_mode))
      throw std::runtime_error(Quoted(path.native()) + " is neither a file nor a folder");
    files.push_back(entry);
    bytes += S_ISREG(facts.st_mode) ? static_cast<uint64_t>(facts.st_size) : 0;
    return;
  }
  if (std::ranges::count(above, identity) != 0)
    throw std::runtime_error(Quoted(path.native()) + " is a link to a folder that it is in");
  is_folder = true;
  if (!entry.empty()) folders.push_back(entry);
  std::error_code error;
  std::set<std::filesystem::path> names;
  for (const auto& child : std::filesystem::directory_iterator(path, error))
    names.insert(child.path().filename());
  errno = error.value();
  if (error) FailOnFile("read", path);
  above.push_back(identity);
  for (const std::filesystem::path& name : names) Add(entry / name, above);
  above.pop_back();
}

std::filesystem::path Tidied(std::string path) {
  while (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return path;
}

void Concerning(const std::filesystem::path& path, const std::function<void()>& body) {
  try {
    body();
  } catch (const FileError&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(NameForMessages(path) + ": " + error.what());
  }
}

std::string NameForMessages(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : Printable(path.native());
}

}  // namespace foothill::files
