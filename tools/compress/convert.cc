#include "compress/convert.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "compress/open_reader.h"
#include "compress/placement.h"
#include "compress/progress.h"
#include "foothill/archive.h"
#include "os/input_file.h"
#include "os/output_file.h"

namespace foothill::files {
namespace {

namespace fs = std::filesystem;

bool IsArchiveName(const fs::path& path) {
  return path.filename().native().size() > kSuffix.size() && path.native().ends_with(kSuffix);
}

fs::path WithSuffix(const fs::path& path) { return path.native() + std::string(kSuffix); }
fs::path WithoutSuffix(const fs::path& path) {
  return IsArchiveName(path) ? path.native().substr(0, path.native().size() - kSuffix.size())
                             : path.native();
}

void PrintWarning(Progress& progress, const fs::path& path, std::string_view warning) {
  progress.Clear();
  fmt::print(stderr, "foothill: warning: {}: {}\n", NameForMessages(path), warning);
}

archive::Read ReadFrom(InputFile& input, Progress& progress) {
  return [&](void* buffer, size_t size) {
    const size_t count = input.Read(buffer, size);
    progress.Advance(count);
    return count;
  };
}

void RequireNoTerminal(const fs::path& path, int descriptor, bool force) {
  if (path != "-" || force || isatty(descriptor) == 0) return;
  throw std::invalid_argument(fmt::format("an archive is not {} a terminal",
                                          descriptor == STDIN_FILENO ? "read from" : "written to"));
}

using Work = std::function<void(const fs::path& path, const archive::Read& read,
                                const archive::Write& write)>;

void ConvertAll(const Tree& tree, Placement& placement, Progress& progress, const Work& work) {
  uint64_t read = 0;
  uint64_t written = 0;
  for (const fs::path& file : tree.files) {
    const fs::path path = tree.PathOf(file);
    Concerning(path, [&] {
      InputFile input(path);
      OutputFile output(placement.PathFor(file), placement.replaces(), input.facts());
      const archive::Read read_some = ReadFrom(input, progress);
      work(
          path,
          [&](void* buffer, size_t size) { return read += size = read_some(buffer, size), size; },
          [&](const void* bytes, size_t size) { output.Write(bytes, size), written += size; });
      input.RequireUnchanged();
      output.Commit();
    });
  }
  placement.Commit();
  progress.Clear();
  if (!progress.is_shown() || placement.target() == "-") return;
  const std::string share = read == 0
                                ? ""
                                : fmt::format(" ({:.1f}%)", 100.0 * static_cast<double>(written) /
                                                                static_cast<double>(read));
  fmt::print(stderr, "{}: {} from {}{}, in {:.2f} s\n", Printable(placement.target().native()),
             SizeText(written), SizeText(read), share, progress.Seconds());
}

void CopyStream(const archive::Read& read, const archive::Write& write) {
  std::vector<char> buffer(1 << 16);
  while (const size_t size = read(buffer.data(), buffer.size())) write(buffer.data(), size);
}

fs::path OutputOf(const Tree& tree, const Conversion& conversion) {
  if (!tree.is_folder && conversion.output.ends_with('/')) {
    throw std::invalid_argument(
        fmt::format("{} names a folder, but the output is a file", Quoted(conversion.output)));
  }
  return Tidied(conversion.output);
}

void ExtractTensor(const Tree& tree, const Conversion& conversion) {
  if (conversion.output.empty() || tree.is_folder)
    throw std::invalid_argument("--tensor takes one archive, and needs -o");
  Placement placement(tree, conversion.output, conversion.force, WithoutSuffix);
  Concerning(tree.root, [&] {
    archive::Reader reader = OpenReader(tree.root);
    const archive::Tensor& tensor = reader.Find(*conversion.tensor);
    OutputFile output(placement.target(), conversion.force, {});
    reader.ReadRange(tensor.offset, tensor.bytes,
                     [&](const void* bytes, size_t size) { output.Write(bytes, size); });
    output.Commit();
  });
}

}  // namespace

void Compress(const Conversion& conversion) {
  const Tree tree(Tidied(conversion.input));
  const bool is_nameless = tree.root.filename() == "." || tree.root.filename() == "..";
  const fs::path usual =
      tree.root == "-" ? "-" : WithSuffix(is_nameless ? fs::canonical(tree.root) : tree.root);
  Placement placement(tree, conversion.output.empty() ? usual : OutputOf(tree, conversion),
                      conversion.force, WithSuffix);
  RequireNoTerminal(placement.target(), STDOUT_FILENO, conversion.force);
  Progress progress("compressed", tree.bytes);
  ConvertAll(
      tree, placement, progress,
      [&](const fs::path& path, const archive::Read& read, const archive::Write& write) {
        // The library goes by the content, so it cannot know what a file with a ruined start was
        // meant to be.
        std::string start;
        bool has_warned = false;
        const auto watched = [&](void* buffer, size_t size) {
          size = read(buffer, size);
          start.append(static_cast<const char*>(buffer), std::min(size, 9 - start.size()));
          return size;
        };
        archive::Compress(watched, write, {conversion.dtype, [&](const std::string& warning) {
                                             PrintWarning(progress, path, warning),
                                                 has_warned = true;
                                           }});
        const bool has_header = start.size() == 9 && start.find_first_not_of('\0', 4) == 8 &&
                                start.find_last_of("{ \t\n\r") == 8;
        if (path.extension() == ".safetensors" && conversion.dtype.empty() && !has_warned &&
            !has_header) {
          PrintWarning(progress, path,
                       "not a safetensors file; it is kept whole, but compressed as plain bytes");
        }
      });
}

void Decompress(const Conversion& conversion) {
  const Tree tree(Tidied(conversion.input));
  RequireNoTerminal(tree.root, STDIN_FILENO, false);
  if (conversion.tensor) return ExtractTensor(tree, conversion);
  if (conversion.output.empty() && tree.root != "-" && !IsArchiveName(tree.root)) {
    throw std::invalid_argument(fmt::format("{} does not end in .fh, so name the output with -o",
                                            Quoted(tree.root.native())));
  }
  if (tree.is_folder && !tree.files.empty() && std::ranges::none_of(tree.files, IsArchiveName))
    throw std::runtime_error(Quoted(tree.root.native()) + " has no .fh archives");
  Placement placement(
      tree, conversion.output.empty() ? WithoutSuffix(tree.root) : OutputOf(tree, conversion),
      conversion.force, WithoutSuffix);
  Progress progress("decompressed", tree.bytes);
  ConvertAll(tree, placement, progress,
             [&](const fs::path& path, const archive::Read& read, const archive::Write& write) {
               if (!tree.is_folder || IsArchiveName(path)) return archive::Decompress(read, write);
               PrintWarning(progress, path, "it is no archive, so it is copied as it is");
               CopyStream(read, write);
             });
}

bool Verify(const std::string& input) {
  const Tree tree(Tidied(input));
  RequireNoTerminal(tree.root, STDIN_FILENO, false);
  Progress progress("verified", tree.bytes);
  int64_t whole = 0;
  int64_t damaged = 0;
  for (const fs::path& file : tree.files) {
    if (tree.is_folder && !IsArchiveName(file)) continue;
    try {
      Concerning(tree.PathOf(file), [&] {
        InputFile archive(tree.PathOf(file));
        archive::Decompress(ReadFrom(archive, progress),
                            [](const void* /*bytes*/, size_t /*size*/) {});
      });
      ++whole;
    } catch (const std::runtime_error& error) {
      progress.Clear();
      fmt::print(stderr, "foothill: {}\n", error.what());
      ++damaged;
    }
  }
  progress.Clear();
  if (whole + damaged == 0) throw std::runtime_error(Quoted(input) + " has no .fh archives");
  if (damaged == 0)
    fmt::print(stderr, "{}: OK{}\n", NameForMessages(tree.root),
               tree.is_folder ? fmt::format(", {}", Counted(whole, "archive")) : "");
  return damaged == 0;
}

}  // namespace foothill::files
