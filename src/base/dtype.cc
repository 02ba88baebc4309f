#include "base/dtype.h"

#include <algorithm>
#include <string_view>

#include "base/bytes.h"
#include "base/error.h"
#include "base/half.h"

namespace foothill {
namespace {

template <class T>
float ReadNumber(const void* from) {
  return static_cast<float>(LoadAs<T>(from));
}
float ReadHalf(const void* from) { return HalfToFloat(LoadAs<uint16_t>(from)); }
float ReadBfloat16(const void* from) { return Bfloat16ToFloat(LoadAs<uint16_t>(from)); }
float ReadBool(const void* from) { return LoadAs<uint8_t>(from) != 0 ? 1.0F : 0.0F; }

struct DtypeFacts {
  aclDataType dtype;
  std::string_view name;
  int64_t size;
  float (*read)(const void*) = nullptr;
};

constexpr DtypeFacts kDtypes[] = {
    {ACL_FLOAT, "fp32", 4, ReadNumber<float>},
    {ACL_FLOAT16, "fp16", 2, ReadHalf},
    {ACL_BF16, "bf16", 2, ReadBfloat16},
    {ACL_DOUBLE, "fp64", 8, ReadNumber<double>},
    {ACL_INT8, "int8", 1, ReadNumber<int8_t>},
    {ACL_INT16, "int16", 2, ReadNumber<int16_t>},
    {ACL_INT32, "int32", 4, ReadNumber<int32_t>},
    {ACL_INT64, "int64", 8, ReadNumber<int64_t>},
    {ACL_UINT8, "uint8", 1, ReadNumber<uint8_t>},
    {ACL_UINT16, "uint16", 2, ReadNumber<uint16_t>},
    {ACL_UINT32, "uint32", 4, ReadNumber<uint32_t>},
    {ACL_UINT64, "uint64", 8, ReadNumber<uint64_t>},
    {ACL_BOOL, "bool", 1, ReadBool},
    {ACL_COMPLEX32, "complex32", 4},
    {ACL_COMPLEX64, "complex64", 8},
    {ACL_COMPLEX128, "complex128", 16},
    {ACL_HIFLOAT8, "hifloat8", 1},
    {ACL_FLOAT8_E5M2, "fp8_e5m2", 1},
    {ACL_FLOAT8_E4M3FN, "fp8_e4m3fn", 1},
    {ACL_FLOAT8_E8M0, "fp8_e8m0", 1},
    {ACL_FLOAT6_E3M2, "fp6_e3m2", 0},
    {ACL_FLOAT6_E2M3, "fp6_e2m3", 0},
    {ACL_FLOAT4_E2M1, "fp4_e2m1", 0},
    {ACL_FLOAT4_E1M2, "fp4_e1m2", 0},
    {ACL_INT4, "int4", 0},
    {ACL_UINT1, "uint1", 0},
    {ACL_STRING, "string", 0},
};

const DtypeFacts& FactsOf(aclDataType dtype) {
  static constexpr DtypeFacts kUnknown = {ACL_DT_UNDEFINED, "", 0};
  const auto* found = std::ranges::find(kDtypes, dtype, &DtypeFacts::dtype);
  return found == std::end(kDtypes) ? kUnknown : *found;
}

}  // namespace

int64_t SizeOf(aclDataType dtype) { return FactsOf(dtype).size; }

std::string NameOf(aclDataType dtype) {
  const std::string_view name = FactsOf(dtype).name;
  return name.empty() ? fmt::format("number {}", static_cast<int>(dtype)) : std::string(name);
}

float RoundToDtype(float value, aclDataType dtype) {
  uint32_t element = 0;
  StoreElement(value, &element, dtype);
  return LoadElement(&element, dtype);
}

float LoadElement(const void* from, aclDataType dtype) {
  const auto read = FactsOf(dtype).read;
  if (read == nullptr)
    FailInvalid("a value of dtype {} cannot be converted to float", NameOf(dtype));
  return read(from);
}

long double LoadExactly(const void* from, aclDataType dtype) {
  switch (dtype) {
    case ACL_DOUBLE:
      return LoadAs<double>(from);
    case ACL_INT32:
      return LoadAs<int32_t>(from);
    case ACL_INT64:
      return LoadAs<int64_t>(from);
    case ACL_UINT32:
      return LoadAs<uint32_t>(from);
    case ACL_UINT64:
      return LoadAs<uint64_t>(from);
    default:
      return LoadElement(from, dtype);
  }
}

void StoreElement(float value, void* to, aclDataType dtype) {
  if (dtype == ACL_FLOAT) {
    StoreAs(value, to);
  } else {
    StoreAs(dtype == ACL_FLOAT16 ? FloatToHalf(value) : FloatToBfloat16(value), to);
  }
}

Scalar Scalar::Read(const void* value, aclDataType dtype) {
  Scalar scalar{.dtype = dtype};
  std::memcpy(scalar.bytes.data(), value, static_cast<size_t>(SizeOf(dtype)));
  return scalar;
}

bool Scalar::IsReal() const { return FactsOf(dtype).read != nullptr; }

float Scalar::ToFloat() const { return LoadElement(bytes.data(), dtype); }

}  // namespace foothill
