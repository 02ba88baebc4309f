// Any bytes are decoded or refused. Their chunks' checksums are first made right, to reach the
// decoders.
#include <stdexcept>
#include <utility>
#include <vector>

#include "archive/format.h"
#include "base/bytes.h"
#include "foothill/archive.h"

namespace foothill::archive {
namespace {

void ForgeChecksums(std::vector<uint8_t>& bytes) {
  uint64_t offset = 0;
  for (size_t at = sizeof(FileHeader); at + ChunkHeader::kBytes <= bytes.size();) {
    const ChunkHeader header = ChunkHeader::Load(&bytes[at]);
    const size_t size = ChunkHeader::kBytes + header.payload_bytes;
    if (size > bytes.size() - at || header.coding == Coding::kEnd) return;
    StoreAs(Hash({&bytes[at + 8], size - 8}, offset), &bytes[at]);
    at += size;
    offset += header.original_bytes;
  }
}

template <class Body>
void Try(const Body& body) {
  try {
    body();
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): a refusal is right
  }
}

void Fuzz(std::vector<uint8_t> bytes) {
  ForgeChecksums(bytes);
  std::vector<uint8_t> out(1 << 20);
  static const Base base({FOOTHILL_GOLDEN_DIR "_fh/v2_base.fh"});
  Try([&] {
    size_t at = 0;
    const auto read = [&](void* buffer, size_t size) {
      size = std::min(size, bytes.size() - at);
      std::copy_n(bytes.data() + std::exchange(at, at + size), size, static_cast<uint8_t*>(buffer));
      return size;
    };
    Decompress(
        read, [](const void* /*bytes*/, size_t /*size*/) {}, base);
  });
  Try([&] { Decompress(bytes.data(), bytes.size(), out.data(), out.size()); });
  Try([&] { Reader(bytes.data(), bytes.size()).VerifyStructure(); });
  Try([&] {
    const Reader reader(bytes.data(), bytes.size());
    reader.ReadInto({{0, std::min<size_t>(out.size(), reader.original_size()), out.data()}});
  });
  Try([&] {
    Reader reader(bytes.data(), bytes.size());
    for (const Tensor& tensor : reader.tensors()) reader.Examine(tensor);
  });
}

}  // namespace
}  // namespace foothill::archive

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  foothill::archive::Fuzz({data, data + size});
  return 0;
}
