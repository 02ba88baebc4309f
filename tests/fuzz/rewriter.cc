// Any text can be rewritten, and stays on its lines. It also passes for a response file, for a
// make rule, and for an operator's kernel.
#include <algorithm>
#include <cstdlib>

#include "cc/chevrons.h"
#include "cc/core_marks.h"
#include "cc/dialect.h"
#include "cc/entries.h"
#include "cc/named_files.h"
#include "opbuild/kernel_text.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace foothill::compiler;  // NOLINT(google-build-using-namespace)
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  Tokens tokens(text);
  AddStubs(tokens);
  RewriteChevrons(tokens);
  RewriteDialect(tokens, /*imitates_clang=*/true);
  UsesBuiltInNameEarly(tokens);
  const std::string edited = tokens.Edited();
  if (std::ranges::count(edited, '\n') != std::ranges::count(text, '\n') ||
      (!tokens.IsEdited() && edited != text))
    std::abort();

  const std::string noted = TakeCoreMarks(text);
  if (std::ranges::count(noted, '\n') != std::ranges::count(text, '\n')) std::abort();

  foothill::opbuild::KeysIn(text);
  foothill::opbuild::FilesIn(text);
  foothill::opbuild::Preprocessed kernel{"kernel", std::string(text)};
  try {
    foothill::opbuild::AddEnter(kernel, "kernel", 2, /*imitates_clang=*/true);
  } catch (const std::runtime_error&) {
    if (kernel.text != text) std::abort();
  }
  if (std::ranges::count(kernel.text, '\n') != std::ranges::count(text, '\n')) std::abort();

  SplitMakeRule(text);
  if (InUtf8(text).size() > text.size()) std::abort();
  try {
    Words words = SplitResponse(text);
    // The linker's response files would be read from the disk.
    std::erase_if(words,
                  [](const std::string& word) { return word.find('@') != std::string::npos; });
    const CommandLine line = ParseCommandLine(words);
    InputsOf(line);
    OutputsOf(line);
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
