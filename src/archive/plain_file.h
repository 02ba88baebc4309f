#pragma once

#include <string>

#include "archive/hash.h"

namespace foothill::archive {

// An open file, which threads may read at once. Failures are exceptions that do not name it.
class PlainFile {
 public:
  explicit PlainFile(const std::string& path);
  PlainFile();  // an empty temporary one, which has no name
  ~PlainFile();
  PlainFile(const PlainFile&) = delete;
  PlainFile& operator=(const PlainFile&) = delete;

  uint64_t size() const { return size_; }
  Bytes ReadAt(uint64_t offset, std::span<uint8_t> buffer) const;
  void Append(Bytes bytes);

 private:
  int descriptor_;
  uint64_t size_ = 0;
};

}  // namespace foothill::archive
