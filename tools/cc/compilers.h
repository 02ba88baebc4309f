// Which compiler builds a kernel. Ascend's is a Clang, so Clang comes first; but what only the
// host's compiler accepts must build too.
#pragma once

#include <functional>

#include "cc/word_lists.h"

namespace foothill::compiler {

struct Compilers {
  std::string host = "c++";
  bool is_the_only_one = false;  // The user has named it, so Clang is not looked for.

  void Choose(std::string compiler) { *this = {std::move(compiler), true}; }
};

// The compiler that FOOTHILL_CXX names, or else c++ and Clang.
Compilers DefaultCompilers();

// Returns the Clang on the PATH, or nothing if there is none.
std::string InstalledClang();

bool IsClang(const std::string& compiler);

// The flags that make Clang treat a kernel as GCC does, and that older linkers and binutils need.
Words StartOfClang();

// An attempt's messages go to a file first, so it gets this flag if they will reach a terminal.
inline constexpr std::string_view kColourFlag = "-fdiagnostics-color=always";

struct Attempt {
  std::string compiler;
  bool imitates_clang = false;  // It is GCC, brought as near to Clang's rules as it goes.
  Words flags{};                // These come after the user's own.
  bool is_only_for_kernels = false;
};

// A build may return this for an attempt that is only for kernels, if it has none. Plain C++ then
// goes to the host's compiler first.
inline constexpr int kHasNoKernel = -1;

// Calls `build` until it returns 0, and shows only that call's messages. If no call does, it shows
// the messages of the first, and returns its status.
int TryCompilers(const Compilers& compilers, const Words& flags,
                 const std::function<int(const Attempt&)>& build);

}  // namespace foothill::compiler
