// From folders with op_host/, op_kernel/ and op_api/ to a vendor's library, or to one object file.
#pragma once

#include "opbuild/editor.h"
#include "opbuild/instances.h"
#include "opbuild/sources.h"

namespace foothill::opbuild {

struct Request {
  std::vector<std::filesystem::path> folders;
  std::filesystem::path root;  // with Foothill's include/, and for a library its lib64/
  compiler::Compilers compilers;
  Words flags{};
  Words only{};      // the operators to build; all, if it is empty
  Sources listed{};  // beside those of the folders
  std::map<std::string, std::filesystem::path> kernel_of{};  // where a name does not tell the file
  KernelOptions kernel_options{};
  std::string soc{};
  Words compute_units{};  // Without a `soc`, an operator is for the first of these that it has.
  bool is_for_package = false;  // The library will be moved, and must go by its plain name.
  bool ignores_api = false;     // and so generates every aclnn function
  size_t jobs = 0;              // 0 for one on each CPU
};

struct Outcome {
  std::filesystem::path file;
  Words summaries{};  // a line for each operator
  int compiled = 0;
  bool has_changed = false;
  EditorCommands for_editor{};
};

// Replaces PREFIX/opp/vendors/VENDOR/op_api.
Outcome BuildVendor(const Request& request, const std::filesystem::path& prefix,
                    const std::string& vendor);

// It has a foothill_operator_TYPE for each, and no aclnn functions. OBJECT.d gets its make rule.
Outcome BuildObject(const Request& request, const std::filesystem::path& object);

}  // namespace foothill::opbuild
