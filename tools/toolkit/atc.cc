// atc --singleop. An installed operator needs no model here, so this checks that each operator is
// installed, and writes its entry where the model would be.
#include <fmt/format.h>

#include "base/vendors.h"
#include "opbuild/definitions.h"
#include "toolkit/json_file.h"
#include "toolkit/options.h"

namespace foothill::toolkit {
namespace {

bool IsInstalled(const std::string& type) {
  const std::string symbol = fmt::format("aclnn{}GetWorkspaceSize", type) + '\0';
  return std::ranges::any_of(InstalledVendors(), [&](const std::filesystem::path& vendor) {
    return ReadFile(vendor / kVendorLibrary).find(symbol) != std::string::npos;
  });
}

}  // namespace

void RunAtc(const std::filesystem::path& /*install*/, const Words& arguments) {
  const Options options(arguments);
  if (!options.Has("singleop")) {
    throw std::invalid_argument(
        "usage: atc --singleop=FILE --output=FOLDER\nFoothill has no graph compiler, so it "
        "converts no models.");
  }
  const std::string file = options.Require({"singleop"});
  const std::filesystem::path folder = options.Require({"output"});
  ReadJson(ReadFile(file), file, [&](const Json& entries) {
    for (int number = 0; const Json& entry : AsList(entries)) {
      const std::string type = entry.at("op");
      if (!opbuild::IsIdentifier(type) || !IsInstalled(type)) {
        throw std::runtime_error(fmt::format(
            "no installed package has the operator {}; run its .run file first", Quoted(type)));
      }
      MakeFolder(folder);
      WriteFile(folder / fmt::format("{}_{}.om", number++, type), entry.dump(2) + '\n');
    }
  });
  fmt::print(
      "ATC run success. This is Foothill: the installed operators will run, and no model.\n");
}

}  // namespace foothill::toolkit
