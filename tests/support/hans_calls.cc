#include "support/hans_calls.h"

#include "base/bytes.h"
#include "base/settings.h"
#include "codec/hans.h"

namespace foothill::test {
namespace {

TensorHandle Flat(const Bytes& bytes, aclDataType dtype) {
  return MakeTensor(bytes.data(), dtype, {std::ssize(bytes) / SizeOf(dtype)});
}

}  // namespace

int64_t Compressed::Slot(size_t index) const { return LoadAs<int32_t>(&fixed[4 * index]); }

int64_t Compressed::SumOfSlots(size_t first, size_t end) const {
  int64_t sum = 0;
  for (size_t index = first; index < end; ++index) sum += Slot(index);
  return sum;
}

int Compressed::Decode(Bytes& out) const {
  out.assign(static_cast<size_t>(count * SizeOf(dtype)), kUnwritten);
  return Call(kHansDecode,
              {Flat(mantissa, dtype).get(), Flat(fixed, dtype).get(), Flat(var, dtype).get(),
               MakeTensor(pdf.data(), ACL_INT32, {256}).get(), reshuff, Flat(out, dtype).get()});
}

reference::HansContents Compressed::DecodeByReference() const {
  return reference::DecodeHans({static_cast<uint64_t>(count), static_cast<uint64_t>(SizeOf(dtype)),
                                reshuff, pdf, mantissa, fixed, var});
}

Compressed Compress(aclDataType dtype, const Bytes& input, const HansOptions& options) {
  const int64_t size = SizeOf(dtype);
  const int64_t count = std::ssize(input) / size;
  const int64_t bound = DocumentedBound(count, CurrentSettings().soc->vector_cores);
  const int64_t fixed_bytes = RoundUp(options.fixed_bytes == 0 ? bound : options.fixed_bytes, size);
  const auto buffer = [](int64_t bytes) { return Bytes(static_cast<size_t>(bytes), kUnwritten); };
  Compressed result{dtype,
                    count,
                    options.reshuff,
                    options.pdf.value_or(codec::Pdf{-7}),
                    buffer(count * (size - 1)),
                    buffer(fixed_bytes),
                    buffer(RoundUp(std::max<int64_t>(bound - fixed_bytes, 0), size))};
  EXPECT_OK(
      Call(kHansEncode,
           {Flat(input, dtype).get(), MakeTensor(result.pdf.data(), ACL_INT32, {1, 256}).get(),
            !options.pdf.has_value(), options.reshuff, Flat(result.mantissa, dtype).get(),
            Flat(result.fixed, dtype).get(), Flat(result.var, dtype).get()}));
  if (CurrentSettings().engine != EngineKind::kNative) {
    EXPECT_TRUE(HasTheCpusBytes(result, input));
  }
  return result;
}

testing::AssertionResult HasTheCpusBytes(const Compressed& compressed, const Bytes& input) {
  Compressed native = compressed;
  for (Bytes* buffer : {&native.mantissa, &native.fixed, &native.var})
    std::ranges::fill(*buffer, kUnwritten);
  codec::HansEncode({input.data(), native.count, static_cast<size_t>(SizeOf(native.dtype)),
                     codec::HansCores(native.count, CurrentSettings().soc->vector_cores),
                     native.reshuff, native.mantissa.data(), native.fixed, native.var},
                    native.pdf);
  if (auto same = SameBytes(compressed.mantissa, native.mantissa); !same)
    return same << ", in mantissa";
  if (auto same = SameBytes(compressed.fixed, native.fixed); !same) return same << ", in fixed";
  return SameBytes(compressed.var, native.var) << ", in var";
}

testing::AssertionResult Restores(const Compressed& compressed, const Bytes& input) {
  Bytes out;
  if (auto decoded = Returns(compressed.Decode(out), 0); !decoded) return decoded;
  if (auto same = SameBytes(out, input); !same) return same;
  return SameBytes(compressed.DecodeByReference().elements, input) << ", by the reference decoder";
}

}  // namespace foothill::test
