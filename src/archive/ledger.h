#pragma once

#include <vector>

#include "archive/format.h"
#include "base/bytes.h"

namespace foothill::archive {

// Keeps count of an archive's chunks. The writer stores the index and the trailer that this gives,
// and a reader compares them with the stored ones.
class Ledger {
 public:
  ChunkPlace next() const { return next_; }

  void Add(const ChunkHeader& header) {
    if (header.coding != Coding::kEnd) index_.push_back(next_);
    next_ = {next_.original + header.original_bytes,
             next_.stored + ChunkHeader::kBytes + header.payload_bytes};
    chain_ = Hash(BytesOf(header.checksum), chain_);
  }

  Bytes Index() const {
    return {reinterpret_cast<const uint8_t*>(index_.data()), index_.size() * sizeof(ChunkPlace)};
  }

  Trailer MakeTrailer() const {
    Trailer trailer{next_.original, index_.size(), chain_, Hash(Index(), 0)};
    trailer.checksum = trailer.ComputeChecksum();
    return trailer;
  }

 private:
  ChunkPlace next_{0, sizeof(FileHeader)};
  std::vector<ChunkPlace> index_;
  uint64_t chain_ = 0;
};

}  // namespace foothill::archive
