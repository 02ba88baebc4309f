#include "cc/launch_headers.h"

#include <fmt/format.h>

#include "os/files.h"

namespace foothill::compiler {
namespace {

constexpr std::string_view kSignature = "// Written by foothill cc.\n";

}  // namespace

bool LaunchHeader::WasWrittenBefore() const {
  if (!std::filesystem::is_regular_file(file)) return false;
  const std::string earlier = ReadFile(file);
  return earlier == text || earlier.starts_with(kSignature) ||
         (file.filename().native().starts_with("aclrtlaunch_") &&
          earlier.starts_with("#include \"") && earlier.find('\n') + 1 == earlier.size());
}

std::vector<LaunchHeader> LaunchHeadersOf(const std::filesystem::path& file,
                                          const std::vector<Stub>& stubs) {
  std::vector<LaunchHeader> headers;
  std::string text =
      fmt::format("{}#pragma once\n\n#include \"ascendc/kernel/launch_stub.h\"\n\n", kSignature);
  for (const Stub& stub : stubs) text += stub.declaration + '\n';
  // Each has the whole text, as projects copy one header elsewhere.
  headers.reserve(stubs.size() + 1);
  for (const Stub& stub : stubs)
    headers.push_back({file.parent_path() / fmt::format("aclrtlaunch_{}.h", stub.kernel), text});
  headers.push_back({file, text});
  return headers;
}

void WriteLaunchHeaders(const std::vector<LaunchHeader>& headers) {
  MakeFolder(headers.back().file.parent_path());
  const auto held = UnfinishedPath::Hold();  // A signal must not leave half a header.
  for (const LaunchHeader& header : headers) UpdateFile(header.file, header.text);
}

}  // namespace foothill::compiler
