#include "codec/block.h"

#include <algorithm>

#include "base/error.h"
#include "codec/uncoded.h"

namespace foothill::codec {
namespace {

Checksum BlockChecksum(std::span<const uint8_t> block, uint32_t number) {
  Checksum checksum = ChecksumOf(block.subspan(sizeof(Checksum)));
  checksum.plain += number;
  return checksum;
}

}  // namespace

BlockBuffer::BlockBuffer(size_t most_elements)
    : bytes_(new uint8_t[sizeof(BlockHeader) + kStreams * StreamRoom(most_elements)]) {}

BlockEncoder::BlockEncoder(const Table& table) : mode_(table.mode) {
  if (mode_ == Mode::kRaw) return;
  padding_ = std::ranges::max_element(table.entries, {}, &Entry::frequency)->symbol;
  if (mode_ == Mode::kNarrow) {
    lookups_.emplace<NarrowLookups>(table);
  } else {
    lookups_.emplace<WideEncodeLookup>(table);
  }
}

size_t BlockEncoder::CodeStreams(const Source& source, uint8_t* body, BlockHeader& header) const {
  Cursors ends{};
  for (size_t stream = 0; stream < kStreams; ++stream) {
    ends[stream] = body + (stream + 1) * StreamRoom(source.count);
  }
  Cursors begins = ends;
  if (mode_ == Mode::kNarrow) {
    EncodeStreams(std::get<NarrowLookups>(lookups_), source, padding_, begins);
  } else {
    EncodeStreams(std::get<WideEncodeLookup>(lookups_), source, padding_, begins);
  }
  header.mode = mode_;
  size_t size = 0;
  for (size_t stream = 0; stream < kStreams; ++stream) {
    header.stream_sizes[stream] = static_cast<uint32_t>(ends[stream] - begins[stream]);
    std::memmove(body + size, begins[stream], header.stream_sizes[stream]);
    size += header.stream_sizes[stream];
  }
  return size;
}

std::span<const uint8_t> BlockEncoder::Encode(const Source& source, uint32_t number,
                                              BlockBuffer& buffer) const {
  BlockHeader header;
  uint8_t* body = buffer.data() + sizeof header;
  size_t body_size = source.count;
  if (AllSymbolsEqual(source)) {
    SplitPlanes(source, body);
    // The block stays raw if another thread has changed the elements since the first look.
    if (std::memcmp(body, body + 1, source.count - 1) == 0) {
      header.mode = Mode::kConstant;
      header.symbol = body[0];
      body_size = 0;
    }
  } else {
    if (mode_ != Mode::kRaw) body_size = CodeStreams(source, body, header);
    if (body_size >= source.count) {
      SplitPlanes(source, body);
      header = {};
      body_size = source.count;
    }
  }
  const size_t padded_size = RoundUp(body_size, kBlockAlignment);
  std::fill(body + body_size, body + padded_size, 0);
  header.size = static_cast<uint32_t>(sizeof header + padded_size);
  StoreAs(header, buffer.data());
  const std::span<const uint8_t> block(buffer.data(), header.size);
  StoreAs(BlockChecksum(block, number), buffer.data());
  return block;
}

BlockDecoder::BlockDecoder(const Table& table) : mode_(table.mode) {
  if (mode_ == Mode::kNarrow) lookups_.emplace<NarrowLookups>(table);
  if (mode_ == Mode::kWide) lookups_.emplace<WideDecodeLookup>(table);
}

void BlockDecoder::Decode(std::span<const uint8_t> block, uint32_t number,
                          const Destination& to) const {
  const auto header = LoadAs<BlockHeader>(block.data());
  if (header.size != block.size() || !IsConsistent(header, mode_, to.count)) {
    FailDamaged("block {} is damaged: its header is inconsistent", number);
  }
  const bool ended_well = DecodeBody(header, block.subspan(sizeof header), to);
  // After decoding, which is safe on any bytes, and which has brought them into the cache.
  if (BlockChecksum(block, number) != header.checksum) {
    FailDamaged("block {} is damaged: its checksum is wrong", number);
  }
  if (!ended_well) FailDamaged("block {} is damaged: a stream does not end as it began", number);
}

bool BlockDecoder::DecodeBody(const BlockHeader& header, std::span<const uint8_t> body,
                              const Destination& to) const {
  CodedStreams coded{body};
  std::ranges::copy(header.stream_sizes, coded.sizes.begin());
  switch (header.mode) {
    case Mode::kNarrow:
      return DecodeStreams(std::get<NarrowLookups>(lookups_), coded, to);
    case Mode::kWide:
      return DecodeStreams(std::get<WideDecodeLookup>(lookups_), coded, to);
    case Mode::kRaw:
      MergePlanes(body.data(), to);
      break;
    case Mode::kConstant:
      MergeConstant(header.symbol, to);
      break;
  }
  return true;
}

size_t CheckedBlockSize(const uint8_t* header, size_t count, uint32_t number) {
  const size_t size = LoadAs<BlockHeader>(header).size;
  if (!IsPossibleBlockSize(size, count)) {
    FailDamaged("block {} is damaged: it claims {} bytes for {} symbols", number, size, count);
  }
  return size;
}

}  // namespace foothill::codec
