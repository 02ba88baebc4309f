// Where to cut a file into chunks: at its tensors, as far as no chunk gets short by that.
#pragma once

#include <deque>

#include "archive/chunk.h"
#include "archive/formats/scanner.h"

namespace foothill::archive {

inline constexpr size_t kUsualChunkBytes = size_t{512} << 10;

// For all chunks but the last. It keeps a chunk's header and index entry below 0.1% of it.
inline constexpr size_t kLeastChunkBytes = size_t{40} << 10;

class Planner {
 public:
  Planner(Scanner& scanner, Window& window) : scanner_(scanner), window_(window) {}

  // The file may well end before it does.
  ChunkPlan Next();

  // Of the tensor that reaches furthest so far.
  uint64_t claimed_end() const { return claimed_end_; }

 private:
  // From the end of the one before.
  struct Stretch {
    uint64_t end;
    Coding coding;
    uint64_t first_element;
  };

  uint64_t KnownEnd() const { return ahead_.empty() ? position_ : ahead_.back().end; }
  void LookAhead();
  void Append(uint64_t begin, uint64_t end, Coding coding);
  static size_t LeadOf(const Stretch& stretch, uint64_t from) {
    return (stretch.first_element - from) % WidthOf(stretch.coding);
  }
  ChunkPlan Mix() const;

  Scanner& scanner_;
  Window& window_;
  uint64_t position_ = 0;
  uint64_t claimed_end_ = 0;
  std::deque<Stretch> ahead_;
  bool absorbs_ = false;  // the last stretch ends in floats
};

}  // namespace foothill::archive
