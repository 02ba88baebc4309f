// Where to cut a file into chunks: at its tensors, as far as no chunk gets short by that.
#pragma once

#include <deque>
#include <map>

#include "archive/chunk.h"
#include "archive/formats/scanner.h"
#include "archive/sniffing.h"

namespace foothill::archive {

inline constexpr size_t kUsualChunkBytes = size_t{512} << 10;

// For all chunks but the last, one before a twin, and a header where there is a base. It keeps a
// chunk's header and index entry below 0.1% of it.
inline constexpr size_t kLeastChunkBytes = size_t{40} << 10;

// What the chunks of one archive may make use of. Any of it needs version 2.
struct Novelties {
  const Base::Contents* base = nullptr;
  std::string_view file{};  // as in Likeness
  std::map<uint64_t, uint64_t> twins{};
  bool has_blocks = false;
  bool has_fp16_from_bf16 = false;

  bool Any() const { return base != nullptr || !twins.empty() || has_blocks || has_fp16_from_bf16; }
};

class Planner {
 public:
  Planner(Scanner& scanner, Window& window, const Novelties& novelties)
      : scanner_(scanner), window_(window), novelties_(novelties) {}

  // The file may well end before it does.
  ChunkPlan Next();

  // Of the tensor that reaches furthest so far.
  uint64_t claimed_end() const { return claimed_end_; }

 private:
  // From the end of the one before.
  struct Stretch {
    uint64_t end;
    Content content;
    uint64_t first_element;
    // A twin's chunks start where it does, so that they are cut just as its first's are.
    std::optional<uint64_t> first_twin{};
  };

  struct Matched {
    uint64_t begin;
    const BaseTensor* tensor;
  };

  uint64_t KnownEnd() const { return ahead_.empty() ? position_ : ahead_.back().end; }
  void LookAhead();
  void AppendTensor(const Tensor& tensor);
  void AppendSniffed();
  void Append(Stretch stretch);
  static size_t LeadOf(const Stretch& stretch, uint64_t from);
  ChunkPlan Mix() const;
  std::vector<BasePart> PartsOfBase(size_t bytes);

  Scanner& scanner_;
  Window& window_;
  const Novelties& novelties_;
  uint64_t position_ = 0;
  uint64_t claimed_end_ = 0;
  uint64_t header_end_ = UINT64_MAX;
  std::deque<Stretch> ahead_;
  std::deque<Matched> matched_;
  bool absorbs_ = false;  // the last stretch ends in floats
  bool is_scanned_ = false;
  std::optional<Texture> texture_;
};

}  // namespace foothill::archive
