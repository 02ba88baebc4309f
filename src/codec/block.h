// The block coder: up to 128 Ki symbols to a self-checking run of bytes, and back.
#pragma once

#include <memory>
#include <span>
#include <variant>

#include "base/bytes.h"
#include "codec/block_header.h"
#include "codec/streams.h"
#include "codec/table.h"

namespace foothill::codec {

// Where a block is put together.
class BlockBuffer {
 public:
  explicit BlockBuffer(size_t most_elements);
  uint8_t* data() const { return bytes_.get(); }

 private:
  std::unique_ptr<uint8_t[]> bytes_;
};

class BlockEncoder {
 public:
  explicit BlockEncoder(const Table& table);

  // Also writes source.rest. `number` ties the block to its place, so that a moved one is refused.
  std::span<const uint8_t> Encode(const Source& source, uint32_t number, BlockBuffer& buffer) const;

 private:
  // Returns the bytes written to `body`.
  size_t CodeStreams(const Source& source, uint8_t* body, BlockHeader& header) const;

  Mode mode_;
  uint8_t padding_ = 0;
  std::variant<std::monostate, NarrowLookups, WideEncodeLookup> lookups_;
};

class BlockDecoder {
 public:
  explicit BlockDecoder(const Table& table);

  // `block` has the size that CheckedBlockSize gave. Throws an Error if it is damaged.
  void Decode(std::span<const uint8_t> block, uint32_t number, const Destination& to) const;

 private:
  // False if a stream does not end as it must.
  bool DecodeBody(const BlockHeader& header, std::span<const uint8_t> body,
                  const Destination& to) const;

  Mode mode_;
  std::variant<std::monostate, NarrowLookups, WideDecodeLookup> lookups_;
};

// The size in a block's header. Throws an Error unless a block of `count` symbols can have it.
size_t CheckedBlockSize(const uint8_t* header, size_t count, uint32_t number);

}  // namespace foothill::codec
