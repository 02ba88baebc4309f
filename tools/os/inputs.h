// The guard that keeps every command's outputs off its inputs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>

namespace foothill {

// The files and folders that a command reads. They are known by device and inode, so no link or
// other spelling hides one.
class Inputs {
 public:
  // `-` is standard input. A path that leads nowhere is ignored. So is a terminal or a socket,
  // which may well be both an input and an output.
  void Add(const std::filesystem::path& input);

  // `-` is standard output.
  bool Has(const std::filesystem::path& output) const { return Find(output) != nullptr; }

  // Throws std::runtime_error if the output is one of the inputs. Call it before the first write.
  void RefuseAsOutput(const std::filesystem::path& output) const;

 private:
  const std::filesystem::path* Find(const std::filesystem::path& output) const;

  std::map<std::pair<uint64_t, uint64_t>, std::filesystem::path> names_;
};

}  // namespace foothill
