#include <fmt/format.h>

#include "aclnn_hans_decode.h"
#include "aclnn_hans_encode.h"
#include "base/bytes.h"
#include "base/dtype.h"
#include "base/settings.h"
#include "codec/hans_layout.h"
#include "demo/reports.h"
#include "ops/operators.h"

namespace foothill::demo {
namespace {

// A model of any size goes through in batches of this many elements.
constexpr int64_t kBatch = 1 << 26;

struct Totals {
  double compressed_bytes = 0;
  double floor_bytes = 0;
  double encode_seconds = 0;
  double decode_seconds = 0;
  bool restored = true;
};

double EntropyBytes(const std::vector<int32_t>& pdf, int64_t count) {
  double bits = 0;
  for (const int32_t times : pdf)
    bits += times == 0 ? 0 : times * std::log2(static_cast<double>(count) / times);
  return bits / 8;
}

void AddBatch(const example::Device& device, aclDataType dtype,
              const std::vector<uint8_t>& original, Totals& totals) {
  const int64_t size = SizeOf(dtype);
  const int64_t count = std::ssize(original) / size;
  const int64_t mantissa_bytes = count * (size - 1);
  const example::Tensor input({count}, dtype, original);
  const example::Tensor pdf({256}, ACL_INT32);
  const example::Tensor mantissa({mantissa_bytes / size}, dtype);
  const example::Tensor fixed({DivideUp(codec::HansBound(count, codec::kHansMaxCores), size)},
                              dtype);
  const example::Tensor var({0}, dtype);
  const example::Tensor restored({count}, dtype);

  const auto encode = [&](uint64_t* bytes, aclOpExecutor** executor) {
    return aclnnHansEncodeGetWorkspaceSize(input.get(), pdf.get(), true, true, mantissa.get(),
                                           fixed.get(), var.get(), bytes, executor);
  };
  totals.encode_seconds += Seconds([&] { example::Run(device, encode, aclnnHansEncode); });

  // The decoder gets only the bytes that are counted as the compressed size.
  const std::vector<int32_t> header = fixed.Download<int32_t>(128);
  const int64_t used =
      std::accumulate(header.begin() + 8, header.begin() + 120, codec::kHansHeaderBytes);
  const example::Tensor kept({used / size}, dtype,
                             fixed.Download<uint8_t>(static_cast<size_t>(used)));
  const auto decode = [&](uint64_t* bytes, aclOpExecutor** executor) {
    return aclnnHansDecodeGetWorkspaceSize(mantissa.get(), kept.get(), var.get(), pdf.get(), true,
                                           restored.get(), bytes, executor);
  };
  totals.decode_seconds += Seconds([&] { example::Run(device, decode, aclnnHansDecode); });

  totals.compressed_bytes += static_cast<double>(mantissa_bytes + used) + sizeof(codec::Pdf);
  totals.floor_bytes +=
      static_cast<double>(mantissa_bytes) + EntropyBytes(pdf.Download<int32_t>(), count);
  totals.restored &= restored.Download<uint8_t>() == original;
}

bool ReportOne(const example::Device& device, const Weights& weights) {
  Totals totals;
  const int64_t count = weights.Count();
  for (int64_t first = 0; first < count; first += kBatch) {
    const int64_t padded =
        std::clamp(RoundUp(count - first, codec::kHansLoop), codec::kHansLeastPerCore, kBatch);
    AddBatch(device, weights.dtype, weights.Slice(first, padded), totals);
  }
  const auto bytes = static_cast<double>(count * SizeOf(weights.dtype));
  fmt::print("  {:<6}{:>9.1f}{:>10.1f}{:>8.2f}%{:>8.2f}%{:>13.1f}{:>13.1f}   {}\n",
             NameOf(weights.dtype), bytes / 1e6, totals.compressed_bytes / 1e6,
             100 * totals.compressed_bytes / bytes, 100 * totals.floor_bytes / bytes,
             bytes / totals.encode_seconds / 1e9, bytes / totals.decode_seconds / 1e9,
             totals.restored ? "ok" : "WRONG");
  return totals.restored;
}

}  // namespace

bool ReportCompression(const example::Device& device, const std::vector<Weights>& inputs) {
  fmt::print(
      "\naclnnHansEncode and aclnnHansDecode, checked bit for bit (the floor is the top byte's "
      "entropy)\n");
  if (!CurrentSettings().SocIsAmong(kHansEncode.socs)) {
    fmt::print("  not on {}\n", CurrentSettings().soc->name);
    return true;
  }
  fmt::print("  {:<6}{:>9}{:>10}{:>9}{:>9}{:>13}{:>13}\n", "dtype", "MB in", "MB out", "size",
             "floor", "encode GB/s", "decode GB/s");
  bool restored = true;
  for (const Weights& weights : inputs) restored &= ReportOne(device, weights);
  return restored;
}

}  // namespace foothill::demo
