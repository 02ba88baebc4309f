#include "toolkit/tree.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "base/text.h"
#include "base/vendors.h"
#include "cc/object_keys.h"
#include "os/output_file.h"

namespace foothill::toolkit {
namespace {

namespace fs = std::filesystem;

// Each line has the path of one of the toolkit's links, a space, and what it leads to.
constexpr std::string_view kListOfLinks = "share/foothill/links.txt";
constexpr std::string_view kSharedName = "lib64/libcust_opapi.so";

std::string ValueOf(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

bool IsWritable(const fs::path& folder) { return access(folder.c_str(), W_OK) == 0; }

fs::path DataFolder() {
  fs::path chosen = ValueOf("XDG_DATA_HOME");
  if (chosen.is_absolute()) return chosen;
  if (ValueOf("HOME").empty())
    throw std::runtime_error("the toolkit needs a folder of the user's; set HOME or XDG_DATA_HOME");
  return fs::absolute(ValueOf("HOME")) / ".local/share";
}

// Gives each link of the user's tree, and what it leads to.
std::map<fs::path, fs::path> LinksTo(const fs::path& install) {
  std::map<fs::path, fs::path> links;
  for (const std::string& line : Split(Trimmed(ReadFile(install / kListOfLinks)), '\n'))
    links[line.substr(0, line.find(' '))] = line.substr(line.find(' ') + 1);
  for (const char* top : {"bin", "include", "lib64", "opp", "share/cmake", "share/foothill"}) {
    for (fs::recursive_directory_iterator entry(install / top), end; entry != end; ++entry) {
      const fs::path path = entry->path().lexically_relative(install);
      if (links.contains(path) || path.filename() == ".cache") {
        entry.disable_recursion_pending();
      } else if (entry->is_symlink() || !entry->is_directory()) {
        links[path] = entry->path();
      }
    }
  }
  links["set_env.sh"] = install / "set_env.sh";
  return links;
}

// What the user has installed there stays, and what an upgrade has removed goes.
void Mirror(const fs::path& install, const fs::path& tree) {
  const Descriptor lock(LockFolder(tree));
  const bool is_new = !fs::is_symlink(tree / "set_env.sh");
  std::vector<fs::path> stale;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(tree)) {
    if (entry.is_symlink() && !entry.exists()) stale.push_back(entry.path());
  }
  for (const fs::path& link : stale) fs::remove(link);
  for (const auto& [path, target] : LinksTo(install)) {
    const fs::path link = tree / path;
    if (fs::exists(fs::symlink_status(link)) || (path == kSharedName && !is_new)) continue;
    std::error_code read_only;  // A project's installer leaves opp/vendors so.
    fs::create_directories(link.parent_path(), read_only);
    if (!read_only) ReplaceLink(link, target);
  }
}

// The folders come first or last in the list, and nowhere else.
std::string Surrounded(const char* variable, const std::vector<std::string>& first,
                       const std::vector<std::string>& last) {
  std::vector<std::string> all = first;
  const std::string earlier = ValueOf(variable);
  for (const std::string& folder :
       earlier.empty() ? std::vector<std::string>() : Split(earlier, ':')) {
    if (std::ranges::count(first, folder) == 0) all.push_back(folder);
  }
  for (const std::string& folder : last) {
    if (std::ranges::count(all, folder) == 0) all.push_back(folder);
  }
  return fmt::format("{}", fmt::join(all, ":"));
}

}  // namespace

std::string ShellWord(const std::string& text) {
  return "'" + Replaced(text, "'", R"('\'')") + "'";
}

fs::path ToolkitOf(const fs::path& install) {
  if (!fs::exists(install / kListOfLinks)) return install;  // It is a build folder.
  const bool is_whole = fs::is_symlink(install / "runtime/include");
  if (is_whole && IsWritable(install / "opp") && IsWritable(install / "lib64")) return install;
  try {
    fs::path tree =
        DataFolder() / "foothill/toolkits" / compiler::Digest(install.native()).substr(0, 12);
    Mirror(install, tree);
    return tree;
  } catch (const std::runtime_error&) {
    if (!is_whole) throw;
    return install;  // All works there but installing an operator.
  }
}

void MakeWayForVendors(const fs::path& toolkit) {
  std::error_code read_only;
  if (fs::exists(toolkit / kListOfLinks)) fs::remove(toolkit / kSharedName, read_only);
}

std::vector<Variable> EnvironmentOf(const fs::path& install) {
  if (!fs::exists(install / kListOfLinks)) {
    throw std::runtime_error(
        "this is a build folder, and no whole toolkit; run cmake --install, or pip install");
  }
  const fs::path home = ToolkitOf(install);
  if (home.native().find(':') != std::string::npos)
    throw std::runtime_error(Quoted(home.native()) + " has a colon, so it cannot be on a PATH");
  std::error_code missing;
  if (!VendorsIn(home / "opp").empty() &&
      fs::equivalent(home / kSharedName, home / "lib64/libfoothill.so", missing))
    MakeWayForVendors(home);
  utsname system{};
  uname(&system);
  const fs::path host = home / fmt::format("{}-linux", system.machine);
  const fs::path customize = home / "opp/vendors/customize/op_api/lib";
  std::vector<Variable> variables;
  for (const char* name :
       {"ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME", "ASCEND_HOME_DIR", "ASCEND_HOME",
        "ASCEND_INSTALL_PATH", "ASCEND_AICPU_PATH", "ASCEND_CANN_PACKAGE_PATH", "DDK_PATH"})
    variables.push_back({name, home});
  variables.insert(
      variables.end(),
      {{"ASCEND_OPP_PATH", home / "opp"},
       {"TOOLCHAIN_HOME", home / "toolkit"},
       {"NPU_HOST_INC", host / "include"},
       {"NPU_HOST_LIB", host / "lib64"},
       {"PATH", Surrounded("PATH", {home / "bin"}, {})},
       {"LD_LIBRARY_PATH", Surrounded("LD_LIBRARY_PATH", {home / "lib64"}, {customize})},
       {"LIBRARY_PATH",
        Surrounded("LIBRARY_PATH", {}, {customize, home / "opp/built-in/op_api/lib"})},
       {"PKG_CONFIG_PATH", Surrounded("PKG_CONFIG_PATH", {home / "lib64/pkgconfig"}, {})}});
  // setuptools puts these flags before an extension's own, which name the torch-npu wheel's
  // headers.
  std::string shadows = "-I" + (home / "include/before_torch_npu").native();
  if (shadows.find_first_of(" \t\n\"'\\$`&;|<>()*?#") != std::string::npos)
    shadows = ShellWord(shadows);
  const std::string flags = ValueOf("CPPFLAGS");
  variables.push_back({"CPPFLAGS", flags.starts_with(shadows)
                                       ? flags
                                       : std::string(Trimmed(shadows + ' ' + flags))});
  // The user's own toolchain file stays.
  constexpr std::string_view kHook = "share/foothill/cmake/FoothillToolchain.cmake";
  const std::string toolchain = ValueOf("CMAKE_TOOLCHAIN_FILE");
  if (toolchain.empty() || toolchain.ends_with(kHook))
    variables.push_back({"CMAKE_TOOLCHAIN_FILE", home / kHook});
  return variables;
}

}  // namespace foothill::toolkit
