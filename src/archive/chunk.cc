#include "archive/chunk.h"

#include <zstd_errors.h>

#include <algorithm>
#include <cstring>

#include "archive/cast_halves.h"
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

size_t ChunkCoder::EncodeContent(const ChunkPlan& plan, Bytes original, uint8_t* copy,
                                 ChunkHeader& header, uint8_t* out) {
  header.coding = plan.content.coding;
  if (!IsFloats(header.coding)) {
    std::memmove(copy, original.data(), original.size());
    original = {copy, original.size()};
  }
  if (header.coding == Coding::kBlocks)
    return EncodeBlocks(floats_, *plan.content.blocks, plan.lead, original, out);
  header.lead = static_cast<uint8_t>(plan.lead);
  if (header.coding == Coding::kFp16FromBf16) {
    if (const size_t size = EncodeCastHalves(floats_, plan.lead, original, attempt_.get(), out))
      return size;
    header.coding = Coding::kFp16;
  }
  return floats_.Encode({LayoutOf(header.coding), plan.lead}, original, copy, out);
}

size_t ChunkCoder::EncodeAgainstBase(const ChunkPlan& plan, const Base::Contents& base,
                                     Bytes original, uint8_t* copy) {
  const size_t width = WidthOf(plan.content.coding);
  const size_t lead = plan.lead % width;
  // A file that is cut short may lack what the plan counted on.
  if (plan.parts.empty() || plan.parts.back().at + plan.parts.back().bytes > original.size() ||
      lead + width > original.size())
    return 0;
  if (difference_ == nullptr)
    difference_.reset(new uint8_t[kMostChunkBytes + kMostDifferenceOverhead]);
  std::memmove(copy, original.data(), original.size());
  return EncodeDifference(floats_, base, plan.parts, {{width}, lead}, {copy, original.size()},
                          attempt_.get(), difference_.get());
}

bool ChunkCoder::ZstdMayWin(const ChunkPlan& plan, Bytes original, size_t size) {
  constexpr size_t kTrialBytes = 8 << 10;
  if (plan.is_mixed || size * kRepetitiveRatio < original.size()) return true;
  if (!plan.content.is_guess) return false;
  // What only looks like floats, such as UTF-16 or a table, gives itself away in a short trial.
  const Bytes trial = Clipped(original, original.size() / 2, kTrialBytes);
  return Zstd(trial, floats_.planes(),
              trial.size() * size / original.size() + trial.size() / 32 + 1) != 0;
}

size_t ChunkCoder::Encode(const ChunkPlan& plan, const Base::Contents* base, Bytes original,
                          uint64_t offset, uint8_t* spare, uint8_t* out) {
  uint8_t* payload = out + ChunkHeader::kBytes;
  const size_t whole = original.size();
  const ChunkHeader stored{.original_bytes = static_cast<uint32_t>(whole),
                           .coding = original.empty() ? Coding::kEnd : Coding::kStored,
                           .payload_bytes = static_cast<uint32_t>(whole),
                           .is_kept = !original.empty() && plan.first_twin == offset};
  ChunkHeader header = stored;
  const auto keep = [&](size_t size, Coding coding) {
    if (size == 0 || size >= header.payload_bytes) return false;
    header = stored;
    header.coding = coding;
    header.payload_bytes = static_cast<uint32_t>(size);
    return true;
  };

  const size_t difference = base == nullptr ? 0 : EncodeAgainstBase(plan, *base, original, spare);
  if (difference > 0) original = {spare, whole};
  // Plain coding saves about 6 bits of an element, so past that a difference needs no rival.
  const size_t element_bits = 8 * WidthOf(plan.content.coding);
  const bool is_settled =
      difference > 0 && !plan.is_mixed && difference * element_bits < whole * (element_bits - 7);
  const bool has_elements =
      plan.content.coding != Coding::kZstd && whole >= plan.lead + plan.content.Width();
  // Plain bytes are copied to where they stay if zstd cannot shrink them.
  uint8_t* copy = has_elements || original.data() == spare ? spare : payload;
  if (has_elements && !is_settled) {
    ChunkHeader coded = stored;
    const size_t size = EncodeContent(plan, original, copy, coded, payload);
    if (keep(size, coded.coding)) header.lead = coded.lead;
  } else if (copy == payload) {
    std::ranges::copy(original, copy);
  }
  original = {copy, whole};
  const auto content_check = static_cast<uint32_t>(Hash(original, offset));
  if (plan.first_twin) twin_hash_ = Hash(original, 0);
  if (whole > 0 && !is_settled &&
      (!has_elements || ZstdMayWin(plan, original, header.payload_bytes)))
    keep(Zstd(original, payload, header.payload_bytes), Coding::kZstd);
  if (keep(difference, Coding::kDifference)) std::copy_n(difference_.get(), difference, payload);
  if (header.coding == Coding::kStored && copy != payload) std::ranges::copy(original, payload);
  header.content_check = content_check;
  header.Store(out);
  StoreAs(ChecksumOf({out, ChunkHeader::kBytes + header.payload_bytes}, offset), out);
  return ChunkHeader::kBytes + header.payload_bytes;
}

std::array<uint8_t, kRepeatChunkBytes> RepeatChunk(Bytes chunk, uint64_t offset,
                                                   ChunkPlace earlier) {
  const ChunkHeader full = ChunkHeader::Load(chunk.data());
  std::array<uint8_t, kRepeatChunkBytes> repeat{};
  ChunkHeader{0, full.content_check, full.original_bytes, Coding::kRepeat, sizeof earlier}.Store(
      repeat.data());
  StoreAs(earlier, &repeat[ChunkHeader::kBytes]);
  StoreAs(ChecksumOf(repeat, offset), repeat.data());
  return repeat;
}

void ChunkCoder::DecodePayload(const Surroundings& around, const ChunkHeader& header, Bytes payload,
                               ChunkPlace place, std::span<uint8_t> original) {
  if (around.version < 2 && (header.coding > Coding::kFp64 || header.is_kept))
    FailDamaged("version 1 has no such coding");
  switch (header.coding) {
    case Coding::kEnd:
      return;
    case Coding::kStored:
      return void(std::ranges::copy(payload, original.begin()));
    case Coding::kZstd:
      return Unzstd(payload, original);
    case Coding::kDifference:
      return DecodeDifference(floats_, around.base, payload, attempt_.get(), original);
    case Coding::kBlocks:
      return DecodeBlocks(floats_, payload, original);
    case Coding::kRepeat: {
      const ChunkPlace first =
          payload.size() == sizeof first ? LoadAs<ChunkPlace>(payload.data()) : place;
      if (first.stored >= place.stored) FailDamaged("it repeats no earlier chunk");
      const std::vector<uint8_t> chunk = around.earlier(first.stored);
      const ChunkHeader kept = PossibleChunkHeader(chunk.data(), first);
      if (!kept.is_kept || kept.coding == Coding::kRepeat || kept.original_bytes != original.size())
        FailDamaged("it repeats a chunk that is not like it");
      return Decode(around, chunk, first, original.data());
    }
    case Coding::kFp16FromBf16:
      return DecodeCastHalves(floats_, header.lead, payload, original);
    default:
      return floats_.Decode({LayoutOf(header.coding), header.lead}, payload, original);
  }
}

void ChunkCoder::Decode(const Surroundings& around, Bytes chunk, ChunkPlace place,
                        uint8_t* original) {
  const ChunkHeader header = ChunkHeader::Load(chunk.data());
  if (header.checksum != ChecksumOf(chunk, place.original))
    FailInChunk(place, "its checksum is wrong");
  try {
    DecodePayload(around, header, chunk.subspan(ChunkHeader::kBytes), place,
                  {original, header.original_bytes});
  } catch (const Error& error) {
    if (error.status() != ACL_ERROR_PARSE_FILE) throw;  // It is the base that is at fault.
    FailInChunk(place, error.what());
  }
  if (header.content_check !=
      static_cast<uint32_t>(Hash({original, header.original_bytes}, place.original))) {
    FailInChunk(place, "it does not decode to the bytes that it was made from");
  }
}

}  // namespace foothill::archive
