// `foothill op build` for Foothill's own operators, which go into the library that the command
// needs. usage: foothill_op_bootstrap OBJECT ROOT COMPILER FOLDER... -- FLAG...
#include <algorithm>
#include <cstdio>

#include "ascendc/register/op_def_registry.h"
#include "opbuild/build.h"
#include "os/signals.h"

// The code of op_host calls these as it loads.
void foothill::isa::RegisterOperator(const char* /*type*/, Definer /*define*/) noexcept {}
void foothill::isa::ForgetOperator(Definer /*define*/) noexcept {}

int main(int argc, char** argv) {
  try {
    foothill::EndCleanlyOnSignals();
    const foothill::opbuild::Words words(argv + 1, argv + argc);
    const auto dashes = std::ranges::find(words, "--");
    if (dashes == words.end() || dashes - words.begin() < 4)
      throw std::invalid_argument("too few arguments");
    foothill::opbuild::BuildObject({.folders = {words.begin() + 3, dashes},
                                    .root = words[1],
                                    .compilers = {words[2], /*is_the_only_one=*/true},
                                    .flags = {dashes + 1, words.end()}},
                                   words[0]);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "foothill_op_bootstrap: %s\n", error.what());
    return 1;
  }
}
