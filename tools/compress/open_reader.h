#pragma once

#include "foothill/archive.h"
#include "os/input_file.h"
#include "os/output_file.h"

namespace foothill::files {

// The index is at the end, so what comes through a pipe is first kept in a temporary file.
inline archive::Reader OpenReader(const std::filesystem::path& path,
                                  const archive::Base& base = {}) {
  if (path != "-" && std::filesystem::is_regular_file(path))
    return archive::Reader(path.native(), base);
  InputFile input(path);
  const ScratchFolder scratch;
  const std::filesystem::path copy = scratch.path() / "archive";
  OutputFile output(copy, false, {});
  std::vector<char> buffer(1 << 20);
  while (const size_t size = input.Read(buffer.data(), buffer.size()))
    output.Write(buffer.data(), size);
  output.Commit();
  return archive::Reader(copy.native(), base);
}

}  // namespace foothill::files
