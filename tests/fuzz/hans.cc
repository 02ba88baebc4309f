// The fast decoder must agree with the reference one on any bytes; and whatever they decode must
// survive a new round trip with the same, possibly wild, pdf.
#include "codec/hans.h"

#include <cstdlib>

#include "base/error.h"
#include "codec/block.h"
#include "codec/reference_decoder.h"
#include "engines/cuda/host/module.h"
#include "ops/direct.h"
#include "ops/operators.h"
#include "support/stream_file.h"

namespace foothill::test {
namespace {

using Bytes = std::vector<uint8_t>;

// Without this, checksums would stop nearly every mutation at the door.
void RepairChecksums(StreamFile& file) {
  auto header = LoadAs<codec::HansHeader>(file.fixed.data());
  header.pdf_checksum = codec::PdfChecksum(file.front.pdf);
  header.checksum = header.ComputeChecksum();
  StoreAs(header, file.fixed.data());

  // Blocks follow each other through `fixed` and `var` for one core, or with reshuff.
  const size_t in_fixed = std::min<size_t>(
      file.fixed.size(),
      sizeof header + (header.reshuff != 0 ? SIZE_MAX / 2 : header.fixed_bytes[0]));
  Bytes blocks(file.fixed.begin(), file.fixed.begin() + static_cast<ptrdiff_t>(in_fixed));
  blocks.insert(blocks.end(), file.var.begin(), file.var.end());
  uint32_t number = 0;
  for (size_t at = sizeof header; at + sizeof(codec::BlockHeader) <= blocks.size(); ++number) {
    const size_t size = LoadAs<codec::BlockHeader>(&blocks[at]).size;
    if (size < sizeof(codec::BlockHeader) || size % 2 != 0 || size > blocks.size() - at) break;
    codec::Checksum checksum =
        codec::ChecksumOf({&blocks[at + sizeof checksum], size - sizeof checksum});
    checksum.plain += number;
    StoreAs(checksum, &blocks[at]);
    at += size;
  }
  std::copy_n(blocks.begin(), in_fixed, file.fixed.begin());
  std::copy(blocks.begin() + static_cast<ptrdiff_t>(in_fixed), blocks.end(), file.var.begin());
}

void DecodeOn(EngineKind engine, const reference::HansStream& stream, Bytes& out) {
  const auto flat = [](const void* bytes, size_t size, aclDataType dtype) {
    return TensorView{static_cast<uint8_t*>(const_cast<void*>(bytes)), 0,  dtype, SizeOf(dtype), 1,
                      {static_cast<int64_t>(size) / SizeOf(dtype)},    {1}};
  };
  const auto part = [&](std::span<const uint8_t> bytes) {
    return flat(bytes.data(), bytes.size(), stream.element_bytes == 2 ? ACL_BF16 : ACL_FLOAT);
  };
  direct::Run(
      Arguments(kHansDecode, part(stream.mantissa), part(stream.fixed), part(stream.var),
                flat(stream.pdf.data(), sizeof stream.pdf, ACL_INT32), stream.reshuff, part(out)),
      engine);
}

// The aicore kernel refuses by an assertion. Any other finding is a bug of its own.
bool IsRefusal(const Error& error) {
  if (CurrentSettings().engine != EngineKind::kAicore)
    return error.status() == ACL_ERROR_PARSE_FILE;
  return std::string_view(error.what()).find(": assertion: ") != std::string_view::npos;
}

std::optional<Bytes> DecodeFast(const reference::HansStream& stream) {
  Bytes out(stream.count * stream.element_bytes);
  try {
    if (CurrentSettings().engine != EngineKind::kNative) {
      DecodeOn(CurrentSettings().engine, stream, out);
      return out;
    }
    codec::HansDecode({out.data(), static_cast<int64_t>(stream.count), stream.element_bytes,
                       stream.reshuff, stream.mantissa.data(), stream.fixed, stream.var},
                      stream.pdf);
  } catch (const Error& error) {
    if (!IsRefusal(error)) throw;
    return std::nullopt;
  }
  return out;
}

std::optional<Bytes> DecodeByReference(const reference::HansStream& stream) {
  try {
    return reference::DecodeHans(stream).elements;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void Check(StreamFile file) {
  const size_t count = std::clamp<size_t>(size_t{file.front.count} / 64 * 64, 32768, 1 << 18);
  const size_t size = file.front.element_bytes == 4 ? 4 : 2;
  RepairChecksums(file);
  Bytes mantissa(count * (size - 1), 0x5A);
  reference::HansStream stream{
      count, size, file.front.reshuff != 0, file.front.pdf, mantissa, file.fixed, file.var};
  const std::optional<Bytes> decoded = DecodeFast(stream);
  if (decoded != DecodeByReference(stream)) std::abort();
  if (!decoded) return;

  const int cores = codec::HansCores(static_cast<int64_t>(count), codec::kHansMaxCores);
  file.var.resize(static_cast<size_t>(codec::HansBound(static_cast<int64_t>(count), cores)));
  codec::HansEncode({decoded->data(), static_cast<int64_t>(count), size, cores, false,
                     mantissa.data(), file.fixed, file.var},
                    stream.pdf);
  stream.reshuff = false;
  stream.var = file.var;
  if (DecodeFast(stream) != decoded) std::abort();
}

// A GPU frees its scratch memory in the stream's order, and what is still queued looks like a leak.
void AwaitFrees() {
  if (CurrentSettings().engine != EngineKind::kCuda) return;
  gpu::TheDriver().Synchronize(gpu::TheDriver().ThreadsOwnStream(0));
}

}  // namespace
}  // namespace foothill::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto file = foothill::test::StreamFile::Parse({data, size});
  if (file && file->fixed.size() >= sizeof(foothill::codec::HansHeader))
    foothill::test::Check(*file);
  foothill::test::AwaitFrees();
  return 0;
}
