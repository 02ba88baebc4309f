#include "cc/launch_headers.h"

#include <fmt/format.h>

#include <span>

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
  const auto declaring = [](std::span<const Stub> some) {
    std::string text =
        fmt::format("{}#pragma once\n\n#include \"ascendc/kernel/launch_stub.h\"\n\n", kSignature);
    for (const Stub& stub : some) text += stub.declaration + '\n';
    return text;
  };
  // Projects copy one header elsewhere, so each declares the other kernels too. Without a limit on
  // those, the headers' total size would grow with the square of the number of kernels.
  constexpr size_t kMostInOneHeader = 100;
  const std::string the_rest =
      stubs.size() <= kMostInOneHeader
          ? ""
          : fmt::format("#if __has_include(\"{0}\")\n#include \"{0}\"\n#endif\n",
                        file.filename().native());
  std::vector<LaunchHeader> headers;
  headers.reserve(stubs.size() + 1);
  for (size_t first = 0; first < stubs.size(); first += kMostInOneHeader) {
    const auto group =
        std::span(stubs).subspan(first, std::min(kMostInOneHeader, stubs.size() - first));
    const std::string text = declaring(group) + the_rest;
    for (const Stub& stub : group)
      headers.push_back({file.parent_path() / fmt::format("aclrtlaunch_{}.h", stub.kernel), text});
  }
  headers.push_back({file, declaring(stubs)});
  return headers;
}

void WriteLaunchHeaders(const std::vector<LaunchHeader>& headers) {
  MakeFolder(headers.back().file.parent_path());
  const auto held = UnfinishedPath::Hold();  // A signal must not leave half a header.
  for (const LaunchHeader& header : headers) UpdateFile(header.file, header.text);
}

}  // namespace foothill::compiler
