// Fixpipe, which takes a result out of L0C.
#pragma once

#include "ascendc/kernel/cube.h"

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR };

struct FixpipeConfig {
  CO2Layout format = CO2Layout::ROW_MAJOR;
};

inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};

// srcStride is the height of L0C's bands, and srcNdStride counts KiB. dstStride counts the elements
// from row to row, or for NZ the data blocks from band to band.
struct FixpipeParamsV220 {
  using Field = isa::Field<uint16_t>;

  FixpipeParamsV220() = default;
  FixpipeParamsV220(Field columns, Field rows, Field src_stride, isa::Field<uint32_t> dst_stride,
                    isa::Field<bool> rectifies)
      : nSize(columns.value),
        mSize(rows.value),
        srcStride(src_stride.value),
        dstStride(dst_stride.value),
        reluEn(rectifies.value) {}
  FixpipeParamsV220(Field columns, Field rows, Field src_stride, isa::Field<uint32_t> dst_stride,
                    Field matrices, Field src_matrix, Field dst_matrix)
      : FixpipeParamsV220(columns, rows, src_stride, dst_stride, false, NoQuant, 0, matrices,
                          src_matrix, dst_matrix, 0) {}
  FixpipeParamsV220(Field columns, Field rows, Field src_stride, isa::Field<uint32_t> dst_stride,
                    isa::Field<bool> rectifies, QuantMode_t mode, isa::Field<uint64_t> scaling,
                    Field matrices, Field src_matrix, Field dst_matrix,
                    isa::Field<uint8_t> unit_flag)
      : nSize(columns.value),
        mSize(rows.value),
        srcStride(src_stride.value),
        dstStride(dst_stride.value),
        quantPre(mode),
        deqScalar(scaling.value),
        ndNum(matrices.value),
        srcNdStride(src_matrix.value),
        dstNdStride(dst_matrix.value),
        reluEn(rectifies.value),
        unitFlag(unit_flag.value) {}

  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

template <class T, class U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR,
          template <class> class Tensor>
void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params,
             isa::Site site = isa::Here()) {
  constexpr isa::Type kMade[] = {isa::Type::kOther, isa::Type::kHalf, isa::Type::kBfloat16,
                                 isa::Type::kHalf,  isa::Type::kInt8, isa::Type::kInt8};
  constexpr int64_t kBytes = sizeof(T);
  constexpr bool kKeepsBands = kConfig.format == CO2Layout::NZ;
  const int64_t band_columns = kBytes == 1 ? 32 : kBytes == 4 && params.isChannelSplit ? 8 : 16;
  isa::MarkCubeCode<T>();
  isa::Fixpipe(
      {"Fixpipe", site},
      {dst.endpoint(), src.local(), kKeepsBands ? 1 : params.ndNum, params.mSize, params.nSize,
       params.srcStride, params.srcNdStride * 1024, params.dstNdStride * kBytes,
       params.dstStride * (kKeepsBands ? 32 : kBytes), kKeepsBands ? band_columns : 0,
       kMade[params.quantPre % 6], params.deqScalar, params.reluEn, params.unitFlag >= 2});
}

struct Nz2NdParams {
  Nz2NdParams() = default;
  Nz2NdParams(bool makes_rows, isa::Field<uint16_t> matrices, isa::Field<uint16_t> src_matrix,
              isa::Field<uint16_t> dst_matrix, isa::Field<uint16_t> columns)
      : nz2ndEn(makes_rows),
        ndNum(matrices.value),
        srcNdStride(src_matrix.value),
        dstNdStride(dst_matrix.value),
        originalNSize(columns.value) {}

  bool nz2ndEn = false;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  uint16_t originalNSize = 0;
};

struct QuantParams {
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
};

// In this older form, cburstNum bursts of burstLen data blocks cover the source, with gaps between
// its bands of srcStride rows.
template <class Source = int32_t>
struct FixpipeParams {
  using Field = isa::Field<uint16_t>;

  FixpipeParams() = default;
  FixpipeParams(Field bursts, Field length, Field src_gap, isa::Field<uint32_t> dst_stride)
      : cburstNum(bursts.value),
        burstLen(length.value),
        srcStride(src_gap.value),
        dstStride(dst_stride.value) {}

  uint16_t cburstNum = 0;
  uint16_t burstLen = 1;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantParams quantParams;
  bool reluEn = false;
  Nz2NdParams nz2ndParams;
  uint8_t unitFlag = 0;
};

template <class T, class U, template <class> class Tensor, class Source>
void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParams<Source>& older,
             isa::Site site = isa::Here()) {
  const Nz2NdParams& rows = older.nz2ndParams;
  const int64_t columns = rows.nz2ndEn ? rows.originalNSize : older.cburstNum * 16;
  if (columns == 0) return;
  const int64_t height =
      int64_t{older.cburstNum} * older.burstLen * 32 / sizeof(U) / ((columns + 15) / 16 * 16);
  const FixpipeParamsV220 params(
      columns, height, (height + older.srcStride + 15) / 16 * 16,
      older.dstStride + (rows.nz2ndEn ? 0 : height * 16 * sizeof(T) / 32), older.reluEn,
      older.quantParams.quantPre, older.quantParams.deqScalar, rows.ndNum, rows.srcNdStride,
      rows.dstNdStride, older.unitFlag);
  rows.nz2ndEn ? Fixpipe<T, U>(dst, src, params, site)
               : Fixpipe<T, U, CFG_NZ>(dst, src, params, site);
}

}  // namespace AscendC
