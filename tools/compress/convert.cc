#include "compress/convert.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "compress/base_guard.h"
#include "compress/equal_files.h"
#include "compress/folder_record.h"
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

using Work = std::function<void(const fs::path& file, InputFile& input, const archive::Read& read,
                                const archive::Write& write)>;

// A file that `equals` has gets a hard link to its first's output, where the file system has those.
void ConvertAll(const Tree& tree, Placement& placement, Progress& progress, const Work& work,
                const std::map<fs::path, fs::path>& equals = {}) {
  uint64_t read = 0;
  uint64_t written = 0;
  for (const fs::path& file : tree.files) {
    const fs::path path = tree.PathOf(file);
    Concerning(path, [&] {
      InputFile input(path);
      const auto first = equals.find(file);
      if (first != equals.end() &&
          link(placement.PathFor(first->second).c_str(), placement.PathFor(file).c_str()) == 0)
        return progress.Advance(static_cast<uint64_t>(input.facts().st_size));
      OutputFile output(placement.PathFor(file), placement.replaces(), input.facts());
      const archive::Read read_some = ReadFrom(input, progress);
      work(
          file, input,
          [&](void* buffer, size_t size) { return read += size = read_some(buffer, size), size; },
          [&](const void* bytes, size_t size) { output.Write(bytes, size), written += size; });
      input.RequireUnchanged();
      output.Commit();
    });
  }
  placement.Commit();
  progress.Clear();
  if (!progress.is_shown() || placement.target() == "-") return;
  // After decompressing, a share such as 150% would only confuse.
  const std::string share = read == 0 || written > read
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

// Hugging Face's tools take whatever is among a cache's snapshots for their own, so the output for
// such an input goes to the current folder.
fs::path UsualOutput(const Tree& tree) {
  if (tree.root == "-") return "-";
  const auto repository_of = [](const fs::path& path) {
    for (fs::path at = path; at.has_relative_path(); at = at.parent_path()) {
      if (at.filename() == "snapshots" &&
          at.parent_path().filename().native().find("s--") != std::string::npos)
        return at.parent_path();
    }
    return fs::path();
  };
  const bool is_nameless = tree.root.filename() == "." || tree.root.filename() == "..";
  const fs::path named = is_nameless ? fs::canonical(tree.root) : tree.root;
  const fs::path folder = fs::weakly_canonical(fs::absolute(named).parent_path());
  const fs::path repository = repository_of(folder);
  if (repository.empty()) return WithSuffix(named);
  if (!fs::current_path().lexically_relative(repository).native().starts_with(".."))
    throw std::invalid_argument(
        "the output would be inside a Hugging Face cache, so name another with -o");
  const std::string name = repository.filename();
  return WithSuffix(folder.filename() == "snapshots" ? name.substr(name.rfind("--") + 2)
                                                     : named.filename().native());
}

void ExtractTensor(const Tree& tree, const Conversion& conversion, const archive::Base& base) {
  if (conversion.output.empty() || tree.is_folder)
    throw std::invalid_argument("--tensor takes one archive, and needs -o");
  Placement placement(tree, conversion.output, conversion.force, WithoutSuffix);
  Concerning(tree.root, [&] {
    archive::Reader reader = OpenReader(tree.root, base);
    const archive::Tensor& tensor = reader.Find(*conversion.tensor);
    OutputFile output(placement.target(), conversion.force, {});
    reader.ReadRange(tensor.offset, tensor.bytes,
                     [&](const void* bytes, size_t size) { output.Write(bytes, size); });
    output.Commit();
  });
}

}  // namespace

void Compress(const Conversion& conversion) {
  Tree tree(Tidied(conversion.input));
  const archive::Base base = OpenBase(conversion.bases, tree);
  Placement placement(tree,
                      conversion.output.empty() ? UsualOutput(tree) : OutputOf(tree, conversion),
                      conversion.force, WithSuffix);
  RequireNoTerminal(placement.target(), STDOUT_FILENO, conversion.force);
  RequireApartFromBases(tree, placement.target(), conversion.bases);
  if (tree.is_folder) WriteManifest(tree, placement);
  Progress progress("compressed", tree.bytes);
  ConvertAll(
      tree, placement, progress,
      [&](const fs::path& file, InputFile& input, const archive::Read& read,
          const archive::Write& write) {
        const fs::path path = tree.PathOf(file);
        archive::Likeness likeness{base, tree.is_folder ? file : path.filename()};
        if (path != "-" && S_ISREG(input.facts().st_mode))
          likeness.read_at = std::bind_front(&InputFile::ReadAt, &input);
        // The library goes by the content, so it cannot know what a file with a ruined start was
        // meant to be.
        std::string start;
        bool has_warned = false;
        const auto watched = [&](void* buffer, size_t size) {
          size = read(buffer, size);
          start.append(static_cast<const char*>(buffer), std::min(size, 9 - start.size()));
          return size;
        };
        archive::Compress(watched, write,
                          {conversion.dtype,
                           [&](const std::string& warning) {
                             PrintWarning(progress, path, warning), has_warned = true;
                           }},
                          likeness);
        const bool has_header = start.size() == 9 && start.find_first_not_of('\0', 4) == 8 &&
                                start.find_last_of("{ \t\n\r") == 8;
        if (path.extension() == ".safetensors" && conversion.dtype.empty() && !has_warned &&
            !has_header) {
          PrintWarning(progress, path,
                       "not a safetensors file; it is kept whole, but compressed as plain bytes");
        }
      },
      FindEqualFiles(tree));
}

void Decompress(const Conversion& conversion) {
  Tree tree(Tidied(conversion.input));
  RequireNoTerminal(tree.root, STDIN_FILENO, false);
  const archive::Base base = OpenBase(conversion.bases, tree);
  if (conversion.tensor) return ExtractTensor(tree, conversion, base);
  const archive::Manifest manifest = TakeManifest(tree);
  manifest.RequireNothingLost(tree.root);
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
             [&](const fs::path& file, InputFile& /*input*/, const archive::Read& read,
                 const archive::Write& write) {
               if (!tree.is_folder || IsArchiveName(file))
                 return archive::Decompress(read, write, base);
               PrintWarning(progress, tree.PathOf(file),
                            "it is no archive, so it is copied as it is");
               CopyStream(read, write);
             });
  RestoreTimesAndModes(manifest, tree, placement);
}

bool Verify(const std::string& input, const std::vector<std::string>& bases) {
  Tree tree(Tidied(input));
  RequireNoTerminal(tree.root, STDIN_FILENO, false);
  const archive::Base base(bases);
  Progress progress("verified", tree.bytes);
  int64_t whole = 0;
  int64_t damaged = 0;
  const auto attempt = [&](const std::function<void()>& check) {
    try {
      check();
    } catch (const std::runtime_error& error) {
      progress.Clear();
      fmt::print(stderr, "foothill: {}\n", error.what());
      ++damaged;
    }
  };
  attempt([&] { TakeManifest(tree).RequireNothingLost(tree.root); });
  for (const fs::path& file : tree.files) {
    if (tree.is_folder && !IsArchiveName(file)) continue;
    attempt([&] {
      Concerning(tree.PathOf(file), [&] {
        InputFile archive(tree.PathOf(file));
        archive::Decompress(
            ReadFrom(archive, progress), [](const void* /*bytes*/, size_t /*size*/) {}, base);
      });
      ++whole;
    });
  }
  progress.Clear();
  if (whole + damaged == 0) throw std::runtime_error(Quoted(input) + " has no .fh archives");
  if (damaged == 0)
    fmt::print(stderr, "{}: OK{}\n", NameForMessages(tree.root),
               tree.is_folder ? fmt::format(", {}", Counted(whole, "archive")) : "");
  return damaged == 0;
}

}  // namespace foothill::files
