// The tensors of a base, by name. A difference names a tensor, not a file, so a base may be
// resharded, moved or compressed after it was used.
#pragma once

#include <deque>
#include <mutex>
#include <unordered_map>

#include "archive/formats/scanner.h"

namespace foothill::archive {

struct BaseTensor {
  Tensor tensor;
  size_t file;
};

class Base::Contents {
 public:
  Contents(const std::string& path, Base older);
  ~Contents();

  const std::string& name() const { return name_; }

  // Finds one of that dtype and shape, whose name ends in as many of the same parts as possible.
  // Gives null if there is none.
  const BaseTensor* Match(const Tensor& tensor, std::string_view file) const;

  std::vector<const BaseTensor*> Named(std::string_view name) const;
  void Read(const BaseTensor& tensor, uint64_t offset, std::span<uint8_t> bytes) const;

 private:
  class OpenFile;

  struct File {
    std::string path;
    std::string name;  // within the folder, and without .fh
  };

  std::shared_ptr<OpenFile> Opened(size_t file) const;

  std::string name_;
  Base older_;
  std::vector<File> files_;
  std::deque<BaseTensor> tensors_;
  std::unordered_map<std::string_view, std::vector<const BaseTensor*>> by_ending_;
  // A checkpoint may have more files than a process can hold open.
  mutable std::mutex mutex_;
  mutable std::deque<std::pair<size_t, std::shared_ptr<OpenFile>>> recently_opened_;
};

}  // namespace foothill::archive
