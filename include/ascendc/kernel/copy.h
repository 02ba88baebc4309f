// Copies between GM and a core's memories, and among those. A stride here is the gap after a row.
#pragma once

#include "ascendc/kernel/tensor.h"

namespace AscendC {

// The length and the gaps count data blocks of 32 bytes. With DataCopyPad, the units are those of
// DataCopyExtParams instead.
struct DataCopyParams {
  using Field = isa::Field<uint16_t>;

  DataCopyParams() = default;
  DataCopyParams(Field count, Field length, Field src_gap, Field dst_gap)
      : blockCount(count.value),
        blockLen(length.value),
        srcStride(src_gap.value),
        dstStride(dst_gap.value) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  uint16_t srcStride = 0;
  uint16_t dstStride = 0;
};

// The length is in bytes. A gap is in bytes in GM, and in data blocks in the UB.
struct DataCopyExtParams {
  using Field = isa::Field<uint32_t>;

  DataCopyExtParams() = default;
  DataCopyExtParams(isa::Field<uint16_t> count, Field length, Field src_gap, Field dst_gap,
                    Field reserved)
      : blockCount(count.value),
        blockLen(length.value),
        srcStride(src_gap.value),
        dstStride(dst_gap.value),
        rsv(reserved.value) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  uint32_t srcStride = 0;
  uint32_t dstStride = 0;
  uint32_t rsv = 0;
};

// The paddings count elements.
template <class T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  DataCopyPadExtParams(isa::Field<bool> has_value, isa::Field<uint8_t> left,
                       isa::Field<uint8_t> right, isa::Field<T> value)
      : isPad(has_value.value),
        leftPadding(left.value),
        rightPadding(right.value),
        paddingValue(value.value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue{};
};

template <class Flag, class Left, class Right, class T>
DataCopyPadExtParams(Flag, Left, Right, T) -> DataCopyPadExtParams<T>;

// Here the value is an element's bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

// With a matrix or a vector, a copy out of L0C counts fractals or their rows in its length and in
// the source's gap.
enum class BlockMode : uint8_t { BLOCK_MODE_NORMAL, BLOCK_MODE_MATRIX, BLOCK_MODE_VECTOR };

struct DataCopyEnhancedParams {
  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
};

enum class PaddingMode : uint8_t { Normal, Compact };

}  // namespace AscendC

namespace foothill::isa {

inline void CopyElements(const Endpoint& to, const Endpoint& from, int64_t count, Site site) {
  Copy({"DataCopy", site}, {to, from, Transfer::Rows::kWholeBlocks, /*rows=*/1, /*length=*/count,
                            /*unit_bytes=*/to.local.element.bytes});
}

inline void CopyBlocks(const Endpoint& to, const Endpoint& from,
                       const AscendC::DataCopyParams& params, Site site) {
  Copy({"DataCopy", site}, {to, from, Transfer::Rows::kWholeBlocks, params.blockCount,
                            params.blockLen, 32, params.dstStride * 32, params.srcStride * 32});
}

// A copy to the bias table counts 64 bytes in its length, and may widen the elements.
inline void CopyLocal(const Local& to, const Local& from, const AscendC::DataCopyParams& params,
                      AscendC::BlockMode mode, Site site) {
  const bool is_bias = to.address >> 32 == static_cast<int64_t>(Space::kBias);
  if (mode == AscendC::BlockMode::BLOCK_MODE_NORMAL && !is_bias) {
    if (to.element.type != from.element.type)
      Refuse({"DataCopy", site}, "only a copy to C2 or out of CO1 can change the type");
    return CopyBlocks({to}, {from}, params, site);
  }
  const int64_t unit = is_bias                                         ? 64 / from.element.bytes
                       : mode == AscendC::BlockMode::BLOCK_MODE_MATRIX ? 256
                                                                       : 16;
  const int64_t count = params.blockLen * unit;
  Convey({"DataCopy", site}, {to, from, params.blockCount, count,
                              count * to.element.bytes + params.dstStride * (is_bias ? 64 : 32),
                              count * from.element.bytes +
                                  params.srcStride * (is_bias ? 32 : unit * from.element.bytes)});
}

template <class Params, class Value>
void CopyBytes(const Endpoint& to, const Endpoint& from, AscendC::PaddingMode mode,
               const Params& params, const AscendC::DataCopyPadExtParams<Value>& padding,
               Site site) {
  const auto layout =
      mode == AscendC::PaddingMode::Compact ? Transfer::Rows::kCompact : Transfer::Rows::kPadded;
  Copy({"DataCopyPad", site},
       {to, from, layout, params.blockCount, params.blockLen, 1,
        int64_t{params.dstStride} * (to.is_global ? 1 : 32),
        int64_t{params.srcStride} * (from.is_global ? 1 : 32), padding.leftPadding,
        padding.rightPadding, padding.isPad, BitsOf(padding.paddingValue)});
}

}  // namespace foothill::isa

namespace AscendC {

#define FOOTHILL_DATA_COPY(TO, FROM)                                                  \
  template <class T>                                                                  \
  void DataCopy(const TO<T>& dst, const FROM<T>& src, int64_t count,                  \
                isa::Site site = isa::Here()) {                                       \
    isa::CopyElements(dst.endpoint(), src.endpoint(), count / isa::kPacked<T>, site); \
  }                                                                                   \
  template <class T>                                                                  \
  void DataCopy(const TO<T>& dst, const FROM<T>& src, const DataCopyParams& params,   \
                isa::Site site = isa::Here()) {                                       \
    isa::CopyBlocks(dst.endpoint(), src.endpoint(), params, site);                    \
  }                                                                                   \
  template <class T>                                                                  \
  void DataCopy(const TO<T>& dst, const FROM<T>& src, const DataCopyParams& params,   \
                DataCopyEnhancedParams, isa::Site site = isa::Here()) {               \
    isa::CopyBlocks(dst.endpoint(), src.endpoint(), params, site);                    \
  }
FOOTHILL_DATA_COPY(LocalTensor, GlobalTensor)
FOOTHILL_DATA_COPY(GlobalTensor, LocalTensor)
#undef FOOTHILL_DATA_COPY

template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count,
              isa::Site site = isa::Here()) {
  isa::CopyElements(dst.endpoint(), src.endpoint(), count / isa::kPacked<T>, site);
}

template <class T, class U = T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params,
              DataCopyEnhancedParams enhanced = {}, isa::Site site = isa::Here()) {
  isa::CopyLocal(dst.local(), src.local(), params, enhanced.blockMode, site);
}

template <class T, PaddingMode kMode = PaddingMode::Normal, class Value = T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyExtParams& params, const DataCopyPadExtParams<Value>& padding,
                 isa::Site site = isa::Here()) {
  isa::CopyBytes(dst.endpoint(), src.endpoint(), kMode, params, padding, site);
}

template <class T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyParams& params, const DataCopyPadParams& padding,
                 isa::Site site = isa::Here()) {
  isa::CopyBytes(dst.endpoint(), src.endpoint(), kMode, params, padding, site);
}

template <class T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& params, isa::Site site = isa::Here()) {
  isa::CopyBytes(dst.endpoint(), src.endpoint(), kMode, params, DataCopyPadParams(), site);
}

template <class T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyParams& params, isa::Site site = isa::Here()) {
  isa::CopyBytes(dst.endpoint(), src.endpoint(), kMode, params, DataCopyPadParams(), site);
}

template <class T>
void Fill(const GlobalTensor<T>& dst, int64_t count, isa::Same<T> value,
          isa::Site site = isa::Here()) {
  isa::InitGlobalMemory({"Fill", site}, dst.endpoint(), count, isa::BitsOf(value));
}

template <class T>
void InitGlobalMemory(const GlobalTensor<T>& dst, int64_t count, isa::Same<T> value,
                      isa::Site site = isa::Here()) {
  isa::InitGlobalMemory({"InitGlobalMemory", site}, dst.endpoint(), count, isa::BitsOf(value));
}

template <class T>
void InitOutput(const GlobalTensor<T>& dst, int64_t count, isa::Same<T> value = 0,
                isa::Site site = isa::Here()) {
  isa::InitGlobalMemory({"InitOutput", site}, dst.endpoint(), count, isa::BitsOf(value));
}

// Until SetAtomicNone, copies to GM combine with what is there.
template <class T>
void SetAtomicAdd(isa::Site site = isa::Here()) {
  isa::SetAtomic({"SetAtomicAdd", site}, isa::Atomic::kAdd, isa::kElement<T>);
}

template <class T>
void SetAtomicMax(isa::Site site = isa::Here()) {
  isa::SetAtomic({"SetAtomicMax", site}, isa::Atomic::kMax, isa::kElement<T>);
}

template <class T>
void SetAtomicMin(isa::Site site = isa::Here()) {
  isa::SetAtomic({"SetAtomicMin", site}, isa::Atomic::kMin, isa::kElement<T>);
}

inline void SetAtomicNone(isa::Site site = isa::Here()) {
  isa::SetAtomic({"SetAtomicNone", site}, isa::Atomic::kNone, {});
}

}  // namespace AscendC
