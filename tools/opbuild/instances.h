// An operator's kernel, once for each combination of dtypes and each tiling key.
#pragma once

#include "opbuild/definitions.h"
#include "opbuild/toolchain.h"

namespace foothill::opbuild {

struct Instance {
  size_t combination;
  std::optional<uint64_t> key;
  std::string symbol;
};

struct Kernel {
  std::filesystem::path file;
  std::vector<Instance> instances{};
  std::vector<Preprocessed> units{};  // no two are the same
};

// The flags by which a file of op_host/ or op_kernel/ finds the headers of both, its own first.
Words IncludesFor(const std::filesystem::path& file);

// Takes its file from among those. `is_alone` if its folder has no other operator.
Kernel PrepareKernel(Toolchain& toolchain, const DefinedOperator& op,
                     const std::vector<std::filesystem::path>& files, bool is_alone);

}  // namespace foothill::opbuild
