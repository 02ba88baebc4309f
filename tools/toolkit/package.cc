#include "toolkit/package.h"

#include "base/text.h"
#include "os/output_file.h"
#include "os/process.h"

namespace foothill::toolkit {

void WritePackage(const std::filesystem::path& install, const std::filesystem::path& vendor,
                  const std::filesystem::path& file) {
  using std::filesystem::perms;
  const ScratchFolder scratch;
  const std::filesystem::path archive = scratch.path() / "archive";
  if (RunTool({"tar", "-cf", archive, "-C", vendor, "op_api"}) != 0)
    throw std::runtime_error("tar could not pack " + Quoted(vendor.native()));
  const std::string script = Replaced(ReadFile(install / "share/foothill/installer.sh"),
                                      "VENDOR_NAME", vendor.filename().native());
  ReplaceFile(file, script + ReadFile(archive));
  std::filesystem::permissions(file, perms::owner_exec | perms::group_exec | perms::others_exec,
                               std::filesystem::perm_options::add);
}

}  // namespace foothill::toolkit
