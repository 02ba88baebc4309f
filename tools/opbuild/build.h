// From folders with op_host/, op_kernel/ and op_api/ to a vendor's library, or to one object file.
#pragma once

#include "opbuild/toolchain.h"

namespace foothill::opbuild {

struct Request {
  std::vector<std::filesystem::path> folders;
  std::filesystem::path root;  // with Foothill's include/, and for a library its lib64/
  std::string compiler;
  Words flags{};
  Words only{};  // the operators to build; all, if it is empty
  std::string soc{};
  bool ignores_api = false;  // and so generates every aclnn function
  size_t jobs = 0;           // 0 for one on each CPU
};

struct Outcome {
  std::filesystem::path file;
  Words summaries{};  // a line for each operator
  int compiled = 0;
  bool has_changed = false;
};

// Replaces PREFIX/opp/vendors/VENDOR/op_api.
Outcome BuildVendor(const Request& request, const std::filesystem::path& prefix,
                    const std::string& vendor);

// It has a foothill_operator_TYPE for each, and no aclnn functions. OBJECT.d gets its make rule.
Outcome BuildObject(const Request& request, const std::filesystem::path& object);

}  // namespace foothill::opbuild
