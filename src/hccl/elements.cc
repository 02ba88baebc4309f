#include "hccl/elements.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "base/bytes.h"
#include "base/error.h"
#include "base/half.h"

namespace foothill::hccl {
namespace {

template <class T>
struct Plain {
  using Stored = T;
  static T Widen(T value) { return value; }
  static T Narrow(T value) { return value; }
};

// The 16-bit floats are combined in fp32, and rounded once.
template <float (*kWiden)(uint16_t), uint16_t (*kNarrow)(float)>
struct ViaFloat {
  using Stored = uint16_t;
  static float Widen(uint16_t bits) { return kWiden(bits); }
  static uint16_t Narrow(float value) { return kNarrow(value); }
};

template <class Format, class Combine>
void Fold(std::span<const std::byte> parts, std::span<std::byte> result, Combine combine) {
  using Stored = typename Format::Stored;
  constexpr size_t kTile = 1024;
  std::array<decltype(Format::Widen({})), kTile> totals;
  for (size_t start = 0; start < result.size(); start += kTile * sizeof(Stored)) {
    const size_t count = std::min(kTile, (result.size() - start) / sizeof(Stored));
    const auto element = [&](size_t part, size_t i) {
      return Format::Widen(LoadAs<Stored>(parts.data() + part + start + i * sizeof(Stored)));
    };
    for (size_t i = 0; i < count; ++i) totals[i] = element(0, i);
    for (size_t part = result.size(); part < parts.size(); part += result.size()) {
      for (size_t i = 0; i < count; ++i) totals[i] = combine(totals[i], element(part, i));
    }
    for (size_t i = 0; i < count; ++i)
      StoreAs(Format::Narrow(totals[i]), result.data() + start + i * sizeof(Stored));
  }
}

template <class Format>
void Reduce(HcclReduceOp op, std::span<const std::byte> parts, std::span<std::byte> result) {
  using T = decltype(Format::Widen({}));
  // Unsigned arithmetic lets integers wrap round.
  using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
  const auto fold = [&](auto combine) { Fold<Format>(parts, result, combine); };
  if (op == HCCL_REDUCE_SUM) {
    fold([](T a, T b) {
      return static_cast<T>(static_cast<Wrapping>(a) + static_cast<Wrapping>(b));
    });
  } else if (op == HCCL_REDUCE_PROD) {
    fold([](T a, T b) {
      return static_cast<T>(static_cast<Wrapping>(a) * static_cast<Wrapping>(b));
    });
  } else if (op == HCCL_REDUCE_MAX) {
    fold([](T a, T b) { return b > a || std::isnan(b) ? b : a; });
  } else {
    fold([](T a, T b) { return b < a || std::isnan(b) ? b : a; });
  }
}

template <class Format>
constexpr ElementType Reducible(HcclDataType id, std::string_view name) {
  return {id, name, sizeof(typename Format::Stored), Reduce<Format>};
}

constexpr std::array kElementTypes = {
    Reducible<Plain<int8_t>>(HCCL_DATA_TYPE_INT8, "int8"),
    Reducible<Plain<int16_t>>(HCCL_DATA_TYPE_INT16, "int16"),
    Reducible<Plain<int32_t>>(HCCL_DATA_TYPE_INT32, "int32"),
    Reducible<Plain<int64_t>>(HCCL_DATA_TYPE_INT64, "int64"),
    Reducible<Plain<uint8_t>>(HCCL_DATA_TYPE_UINT8, "uint8"),
    Reducible<Plain<uint16_t>>(HCCL_DATA_TYPE_UINT16, "uint16"),
    Reducible<Plain<uint32_t>>(HCCL_DATA_TYPE_UINT32, "uint32"),
    Reducible<Plain<uint64_t>>(HCCL_DATA_TYPE_UINT64, "uint64"),
    Reducible<ViaFloat<HalfToFloat, FloatToHalf>>(HCCL_DATA_TYPE_FP16, "fp16"),
    Reducible<ViaFloat<Bfloat16ToFloat, FloatToBfloat16>>(HCCL_DATA_TYPE_BFP16, "bf16"),
    Reducible<Plain<float>>(HCCL_DATA_TYPE_FP32, "fp32"),
    Reducible<Plain<double>>(HCCL_DATA_TYPE_FP64, "fp64"),
    ElementType{HCCL_DATA_TYPE_INT128, "int128", 16, nullptr},
    ElementType{HCCL_DATA_TYPE_HIF8, "hif8", 1, nullptr},
    ElementType{HCCL_DATA_TYPE_FP8E4M3, "fp8 e4m3", 1, nullptr},
    ElementType{HCCL_DATA_TYPE_FP8E5M2, "fp8 e5m2", 1, nullptr},
    ElementType{HCCL_DATA_TYPE_FP8E8M0, "fp8 e8m0", 1, nullptr}};

}  // namespace

const ElementType& ElementTypeOf(HcclDataType id, std::string_view argument) {
  const auto* found = std::ranges::find(kElementTypes, id, &ElementType::id);
  if (found == kElementTypes.end())
    Fail(HCCL_E_PARA, "{} is {}, but must be an HcclDataType", argument, static_cast<int>(id));
  return *found;
}

std::string_view NameOf(HcclReduceOp op) {
  constexpr std::array kNames = {"sum", "prod", "max", "min"};
  if (static_cast<size_t>(op) >= kNames.size())
    Fail(HCCL_E_PARA, "op is {}, but must be sum, prod, max or min", static_cast<int>(op));
  return kNames[op];
}

}  // namespace foothill::hccl
