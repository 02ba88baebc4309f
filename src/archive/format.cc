#include "archive/format.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/error.h"

namespace foothill::archive {
namespace {

uint64_t ChecksumOf(const FileHeader& header) {
  return Hash(BytesOf(header).first(offsetof(FileHeader, checksum)), 0);
}

}  // namespace

FileHeader FileHeader::For(std::optional<Coding> raw, uint32_t version) {
  FileHeader header;
  header.version = version;
  header.raw_coding = raw ? static_cast<uint32_t>(*raw) : 0;
  header.checksum = ChecksumOf(header);
  return header;
}

FileHeader FileHeader::Checked(Bytes bytes) {
  FileHeader header;
  if (bytes.empty()) FailDamaged("it is empty, which no archive is");
  const auto magic = std::ranges::mismatch(bytes, header.magic);
  if (magic.in1 != bytes.end() && magic.in2 != header.magic.end()) {
    FailDamaged("it is not a .fh archive, or its header is damaged at byte {}",
                magic.in1 - bytes.begin());
  }
  if (bytes.size() < sizeof header)
    FailDamaged("it is cut short at byte {}, in its header", bytes.size());
  header = LoadAs<FileHeader>(bytes.data());
  if (header.checksum != ChecksumOf(header))
    FailDamaged("its header, from byte 0, is damaged: the checksum is wrong");
  if (header.version < 1 || header.version > kNewestVersion) {
    FailDamaged(
        "it has format version {} at byte 8, and this Foothill reads up to version {}; use a newer "
        "one",
        header.version, kNewestVersion);
  }
  if (header.raw_coding > UINT8_MAX ||
      (header.raw_coding != 0 && !IsFloats(static_cast<Coding>(header.raw_coding)))) {
    FailDamaged("its header is damaged at byte 12: there is no dtype {}", header.raw_coding);
  }
  return header;
}

ChunkHeader ChunkHeader::Load(const uint8_t* from) {
  return {LoadAs<uint64_t>(from),
          LoadAs<uint32_t>(from + 8),
          LoadAs<uint32_t>(from + 12) & 0xFFFFFF,
          static_cast<Coding>(from[15] & 0x7F),
          LoadAs<uint32_t>(from + 16) & 0xFFFFFF,
          from[19],
          from[15] >= 0x80};
}

void ChunkHeader::Store(uint8_t* to) const {
  StoreAs(checksum, to);
  StoreAs(content_check, to + 8);
  StoreAs(original_bytes | static_cast<uint32_t>(coding) << 24 | (is_kept ? 1U << 31 : 0), to + 12);
  StoreAs(payload_bytes | uint32_t{lead} << 24, to + 16);
}

bool ChunkHeader::IsPossible() const {
  if (coding > Coding::kFp16FromBf16 || original_bytes > kMostChunkBytes ||
      payload_bytes > original_bytes)
    return false;
  if (lead >= WidthOf(coding) || (original_bytes == 0) != (coding == Coding::kEnd)) return false;
  return coding > Coding::kStored ? original_bytes >= lead + WidthOf(coding)
                                  : payload_bytes == original_bytes;
}

}  // namespace foothill::archive
