#include "archive/formats/dtypes.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace foothill::archive {
namespace {

// The first of each coding gives it its name.
constexpr FileDtype kFileDtypes[] = {
    {"bf16", "BF16", "", "BFloat16Storage", 2, Coding::kBf16, 8},
    {"fp16", "F16", "f2", "HalfStorage", 2, Coding::kFp16, 5},
    {"fp32", "F32", "f4", "FloatStorage", 4, Coding::kFp32, 8},
    {"fp64", "F64", "f8", "DoubleStorage", 8, Coding::kFp64, 11},
    {"fp8", "", "", "", 1, Coding::kFp8},
    {"fp8_e4m3", "F8_E4M3", "", "float8_e4m3fn", 1, Coding::kFp8, 4},
    {"fp8_e5m2", "F8_E5M2", "", "float8_e5m2", 1, Coding::kFp8, 5},
    {"fp8_e8m0", "F8_E8M0", "", "float8_e8m0fnu", 1, Coding::kFp8, 8},
    {"fp8_e4m3fnuz", "F8_E4M3FNUZ", "", "float8_e4m3fnuz", 1, Coding::kFp8},
    {"fp8_e5m2fnuz", "F8_E5M2FNUZ", "", "float8_e5m2fnuz", 1, Coding::kFp8},
    {"complex64", "C64", "c8", "ComplexFloatStorage", 8, Coding::kFp32},
    {"complex128", "", "c16", "ComplexDoubleStorage", 16, Coding::kFp64},
    {"bool", "BOOL", "b1", "BoolStorage", 1},
    {"int8", "I8", "i1", "CharStorage", 1},
    {"int16", "I16", "i2", "ShortStorage", 2},
    {"int32", "I32", "i4", "IntStorage", 4},
    {"int64", "I64", "i8", "LongStorage", 8},
    {"uint8", "U8", "u1", "ByteStorage", 1},
    {"uint16", "U16", "u2", "", 2},
    {"uint32", "U32", "u4", "", 4},
    {"uint64", "U64", "u8", "", 8},
    {"bytes", "", "", "UntypedStorage", 1},
};

}  // namespace

const FileDtype* FindDtype(std::string_view FileDtype::*field, std::string_view spelling) {
  const FileDtype* found = std::ranges::find(kFileDtypes, spelling, field);
  return spelling.empty() || found == std::end(kFileDtypes) ? nullptr : found;
}

Coding RawCodingNamed(std::string_view name) {
  constexpr std::pair<std::string_view, Coding> kLongNames[] = {{"bfloat16", Coding::kBf16},
                                                                {"float16", Coding::kFp16},
                                                                {"float32", Coding::kFp32},
                                                                {"float64", Coding::kFp64}};
  for (const auto& [spelling, coding] : kLongNames) {
    if (EqualIgnoringCase(name, spelling)) return coding;
  }
  for (const FileDtype& dtype : kFileDtypes) {
    if (IsFloats(dtype.coding) &&
        (EqualIgnoringCase(name, dtype.name) || EqualIgnoringCase(name, dtype.in_safetensors)))
      return dtype.coding;
  }
  throw std::invalid_argument(
      fmt::format("the dtype is {}; it must be bf16, fp16, fp32, fp64 or fp8", Quoted(name)));
}

std::string_view NameOf(Coding raw) {
  return std::ranges::find(kFileDtypes, raw, &FileDtype::coding)->name;
}

}  // namespace foothill::archive
