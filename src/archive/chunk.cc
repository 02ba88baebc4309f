#include "archive/chunk.h"

#include <zstd_errors.h>

#include <algorithm>

#include "base/bytes.h"
#include "base/error.h"

namespace foothill::archive {
namespace {

constexpr int kZstdLevel = 1;

// Floats that shrink this much are likely to repeat as well, as a mask does, and zstd finds that.
constexpr size_t kRepetitiveRatio = 5;

uint64_t ChecksumOf(Bytes chunk, uint64_t offset) {
  return Hash(chunk.subspan(sizeof(uint64_t)), offset);
}

}  // namespace

void FailInChunk(ChunkPlace place, std::string_view reason) {
  FailDamaged("the chunk at byte {}, for the original from byte {} on, is damaged: {}",
              place.stored, place.original, reason);
}

ChunkHeader PossibleChunkHeader(const uint8_t* bytes, ChunkPlace place) {
  const ChunkHeader header = ChunkHeader::Load(bytes);
  if (!header.IsPossible()) FailInChunk(place, "its header is inconsistent");
  return header;
}

size_t ChunkCoder::Zstd(Bytes original, uint8_t* out, size_t limit) {
  if (compressor_ == nullptr) compressor_.reset(ZSTD_createCCtx());
  if (compressor_ == nullptr) throw std::bad_alloc();
  const size_t size = ZSTD_compressCCtx(compressor_.get(), attempt_.get(), limit - 1,
                                        original.data(), original.size(), kZstdLevel);
  if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  if (ZSTD_isError(size) != 0) return 0;
  std::copy_n(attempt_.get(), size, out);
  return size;
}

void ChunkCoder::Unzstd(Bytes payload, std::span<uint8_t> original) {
  if (decompressor_ == nullptr) decompressor_.reset(ZSTD_createDCtx());
  if (decompressor_ == nullptr) throw std::bad_alloc();
  const size_t size = ZSTD_decompressDCtx(decompressor_.get(), original.data(), original.size(),
                                          payload.data(), payload.size());
  if (size != original.size())
    FailDamaged("zstd: {}", ZSTD_isError(size) != 0 ? ZSTD_getErrorName(size) : "it is too short");
}

size_t ChunkCoder::Encode(const ChunkPlan& plan, Bytes original, uint64_t offset, uint8_t* spare,
                          uint8_t* out) {
  uint8_t* payload = out + ChunkHeader::kBytes;
  ChunkHeader header{.original_bytes = static_cast<uint32_t>(original.size()),
                     .coding = original.empty() ? Coding::kEnd : Coding::kStored};
  size_t size = original.size();
  const auto keep = [&](size_t attempt, Coding coding, size_t lead) {
    if (attempt == 0 || attempt >= size) return;
    size = attempt;
    header.coding = coding;
    header.lead = static_cast<uint8_t>(lead);
  };
  const bool has_floats =
      IsFloats(plan.coding) && original.size() >= plan.lead + WidthOf(plan.coding);
  // Plain bytes are copied to where they stay if zstd cannot shrink them.
  uint8_t* copy = has_floats || original.data() == spare ? spare : payload;
  if (has_floats) {
    keep(floats_.Encode(plan.coding, plan.lead, original, copy, payload), plan.coding, plan.lead);
  } else if (copy == payload) {
    std::ranges::copy(original, copy);
  }
  original = {copy, original.size()};
  header.content_check = static_cast<uint32_t>(Hash(original, offset));
  if (size > 0 && (!has_floats || plan.is_mixed || size * kRepetitiveRatio < original.size()))
    keep(Zstd(original, payload, size), Coding::kZstd, 0);
  if (header.coding == Coding::kStored && copy != payload) std::ranges::copy(original, payload);
  header.payload_bytes = static_cast<uint32_t>(size);
  header.Store(out);
  StoreAs(ChecksumOf({out, ChunkHeader::kBytes + size}, offset), out);
  return ChunkHeader::kBytes + size;
}

void ChunkCoder::Decode(Bytes chunk, ChunkPlace place, uint8_t* original) {
  const ChunkHeader header = ChunkHeader::Load(chunk.data());
  if (header.checksum != ChecksumOf(chunk, place.original))
    FailInChunk(place, "its checksum is wrong");
  const Bytes payload = chunk.subspan(ChunkHeader::kBytes);
  try {
    if (header.coding == Coding::kStored) std::ranges::copy(payload, original);
    if (header.coding == Coding::kZstd) Unzstd(payload, {original, header.original_bytes});
    if (IsFloats(header.coding)) floats_.Decode(header, payload, original);
  } catch (const Error& error) {
    FailInChunk(place, error.what());
  }
  if (header.content_check !=
      static_cast<uint32_t>(Hash({original, header.original_bytes}, place.original))) {
    FailInChunk(place, "it does not decode to the bytes that it was made from");
  }
}

}  // namespace foothill::archive
