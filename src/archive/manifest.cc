#include "archive/manifest.h"

#include <fmt/ranges.h>

#include <filesystem>

#include "archive/fields.h"
#include "base/error.h"
#include "base/text.h"

namespace foothill::archive {
namespace {

constexpr size_t kMostManifestBytes = size_t{1} << 30;
constexpr size_t kEntryBytes = 19;  // without its path
constexpr std::string_view kManifestStart = "foothill folder 1\n";

}  // namespace

Manifest Manifest::Of(const std::string& folder) {
  const std::filesystem::path path = std::filesystem::path(folder) / kFileName;
  if (!std::filesystem::is_regular_file(path)) return {};
  try {
    Reader reader(path);
    reader.VerifyStructure();
    if (reader.original_size() > kMostManifestBytes) FailDamaged("it passes the limit of 1 GiB");
    std::string records;
    reader.ReadRange(0, reader.original_size(), [&](const void* bytes, size_t size) {
      records.append(static_cast<const char*>(bytes), size);
    });
    return Parse(records);
  } catch (const std::runtime_error& error) {
    FailDamaged("{}: {}; without that file, the archives beside it still open",
                Printable(path.native()), error.what());
  }
}

Manifest Manifest::Parse(std::string_view records) {
  if (!records.starts_with(kManifestStart)) FailDamaged("it is no manifest, or a newer one");
  Bytes rest = Bytes(reinterpret_cast<const uint8_t*>(records.data()), records.size())
                   .subspan(kManifestStart.size());
  Manifest manifest;
  while (!rest.empty()) {
    const Entry entry{TakeNumber<uint8_t>(rest) != 0, TakeNumber<uint32_t>(rest),
                      TakeNumber<int64_t>(rest), TakeNumber<uint32_t>(rest)};
    const std::filesystem::path path = TakeName(rest);
    if (path.is_absolute() || path.native().find('\0') != std::string::npos ||
        std::ranges::count(path, "..") > 0 || entry.mode > 0777)
      FailDamaged("it has an impossible entry, {}", Quoted(path.native()));
    manifest.entries[path] = entry;
  }
  return manifest;
}

std::string Manifest::Records() const {
  std::string records(kManifestStart);
  for (const auto& [path, entry] : entries) {
    records.append(kEntryBytes + path.size(), '\0');
    auto* next = reinterpret_cast<uint8_t*>(&records[records.size() - kEntryBytes - path.size()]);
    PutNumber<uint8_t>(entry.is_folder ? 1 : 0, next);
    PutNumber(entry.mode, next);
    PutNumber(entry.seconds, next);
    PutNumber(entry.nanoseconds, next);
    PutName(path, next);
  }
  return records;
}

void Manifest::RequireNothingLost(const std::string& folder) const {
  constexpr size_t kMostNamed = 8;
  std::vector<std::string> lost;
  int64_t count = 0;
  for (const auto& [path, entry] : entries) {
    if (entry.is_folder || std::filesystem::exists(std::filesystem::path(folder) / (path + ".fh")))
      continue;
    if (++count <= int64_t{kMostNamed}) lost.push_back(Quoted(path + ".fh"));
  }
  if (count == 0) return;
  FailDamaged("{} has lost {}: {}{}; to do without, remove {} too", Quoted(folder),
              Counted(count, "archive"), fmt::to_string(fmt::join(lost, ", ")),
              count > int64_t{kMostNamed} ? " and more" : "", kFileName);
}

}  // namespace foothill::archive
