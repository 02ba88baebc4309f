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
  SourceFile source;  // with the flags of its first instance
  std::vector<Instance> instances{};
  std::vector<Preprocessed> units{};  // no two are the same
};

// The flags by which a file of op_host/ or op_kernel/ finds the headers of both, its own first.
Words IncludesFor(const std::filesystem::path& file);

// The name of its kernel's file, without the suffix, and of its entry.
std::string KernelStemOf(const DefinedOperator& op);
std::string EntryNameOf(const DefinedOperator& op);

// Takes its file from among those. `is_alone` if its folder has no other operator.
std::filesystem::path KernelFileOf(const DefinedOperator& op,
                                   const std::vector<std::filesystem::path>& files, bool is_alone);

// A project may give options to the kernels of one type, or of ALL.
using KernelOptions = std::multimap<std::string, std::string>;

// Gives the macros and folders among them. The rest are for Ascend's compiler.
Words PreprocessorFlagsFor(const DefinedOperator& op, const KernelOptions& options);

// `combinations` are the columns of the DataType lists to build; all, if there are none.
Kernel PrepareKernel(Toolchain& toolchain, const DefinedOperator& op,
                     const std::filesystem::path& file, const Words& flags,
                     std::vector<size_t> combinations = {});

}  // namespace foothill::opbuild
