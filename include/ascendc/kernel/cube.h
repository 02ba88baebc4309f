// The cube unit's instructions. A fractal is 16 rows of 32 bytes, or in L0C 16 by 16 elements.
#pragma once

#include "ascendc/kernel/copy.h"

// NOLINTNEXTLINE(readability-identifier-naming): it is Ascend's name
enum QuantMode_t : uint8_t { NoQuant, F322F16, F322BF16, DEQF16, QF322B8_PRE, REQ8 };

enum class CubeFormat : uint8_t { ND, NZ, ND_ALIGN, VECTOR };

namespace AscendC {

using ::CubeFormat;
using ::QuantMode_t;

// The source's sizes and strides count elements, as does the last stride. The other two count data
// blocks.
struct Nd2NzParams {
  using Field = isa::Field<uint16_t>;

  Nd2NzParams() = default;
  Nd2NzParams(Field matrices, Field rows, Field columns, Field src_matrix, Field src_row,
              Field dst_band, Field dst_row, Field dst_matrix)
      : ndNum(matrices.value),
        nValue(rows.value),
        dValue(columns.value),
        srcNdMatrixStride(src_matrix.value),
        srcDValue(src_row.value),
        dstNzC0Stride(dst_band.value),
        dstNzNStride(dst_row.value),
        dstNzMatrixStride(dst_matrix.value) {}

  uint16_t ndNum = 0;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 0;
  uint16_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint16_t dstNzMatrixStride = 0;
};

template <class T, template <class> class Tensor>
void DataCopy(const LocalTensor<T>& dst, const Tensor<T>& src, const Nd2NzParams& params,
              isa::Site site = isa::Here()) {
  const auto bytes = [](int64_t count) { return static_cast<int64_t>(isa::BytesFor<T>(count)); };
  isa::CopyToBands({"DataCopy", site}, {dst.endpoint(), src.endpoint(), params.ndNum, params.nValue,
                                        bytes(params.dValue), bytes(params.srcNdMatrixStride),
                                        bytes(params.srcDValue), bytes(params.dstNzMatrixStride),
                                        params.dstNzC0Stride * 32, params.dstNzNStride * 32});
}

// All of these count fractals. srcStride is from start to start.
struct LoadData2DParams {
  using Field = isa::Field<uint16_t>;

  LoadData2DParams() = default;
  LoadData2DParams(Field first, isa::Field<uint8_t> repeats, Field src_stride,
                   isa::Field<uint8_t> stream, Field dst_gap, isa::Field<bool> transposes,
                   isa::Field<uint8_t> descends)
      : startIndex(first.value),
        repeatTimes(repeats.value),
        srcStride(src_stride.value),
        sid(stream.value),
        dstGap(dst_gap.value),
        ifTranspose(transposes.value),
        addrMode(descends.value) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint8_t sid = 0;
  uint16_t dstGap = 0;
  bool ifTranspose = false;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

template <class T, template <class> class Tensor>
void LoadData(const LocalTensor<T>& dst, const Tensor<T>& src, const LoadData2DParams& params,
              isa::Site site = isa::Here()) {
  using Turn = isa::FractalLoad::Turn;
  isa::MarkCubeCode<T>();
  isa::LoadData({"LoadData", site}, {dst.local(),
                                     src.endpoint(),
                                     {params.repeatTimes, params.dstGap + 1,
                                      params.addrMode == 0 ? params.srcStride : -params.srcStride,
                                      0, params.startIndex},
                                     {},
                                     params.ifTranspose ? Turn::kFractal : Turn::kNone});
}

// startIndex and srcStride count squares, and the gaps count fractals.
struct LoadData2dTransposeParams {
  using Field = isa::Field<uint16_t>;

  LoadData2dTransposeParams() = default;
  LoadData2dTransposeParams(Field first, isa::Field<uint8_t> repeats, Field src_stride,
                            Field dst_gap, Field fractal_gap, isa::Field<uint8_t> descends = 0)
      : startIndex(first.value),
        repeatTimes(repeats.value),
        srcStride(src_stride.value),
        dstGap(dst_gap.value),
        dstFracGap(fractal_gap.value),
        addrMode(descends.value) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint8_t addrMode = 0;
};

template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params, isa::Site site = isa::Here()) {
  constexpr int64_t kParts = sizeof(T) == 2 ? 1 : 2 * isa::kPacked<T>;
  isa::MarkCubeCode<T>();
  isa::LoadData({"LoadDataWithTranspose", site},
                {dst.local(),
                 src.endpoint(),
                 {params.repeatTimes, params.dstGap + 1,
                  (params.addrMode == 0 ? kParts : -kParts) * params.srcStride, 0,
                  kParts * params.startIndex},
                 {},
                 isa::FractalLoad::Turn::kSquare,
                 params.dstFracGap + 1});
}

// A block is a data block in L1, and a fractal in L0A and L0B.
template <class T>
struct InitConstValueParams {
  using Field = isa::Field<uint16_t>;

  InitConstValueParams() = default;
  InitConstValueParams(Field repeats, Field blocks, Field gap, isa::Field<T> value)
      : repeatTimes(repeats.value),
        blockNum(blocks.value),
        dstGap(gap.value),
        initValue(value.value) {}

  uint16_t repeatTimes = 0;
  uint16_t blockNum = 0;
  uint16_t dstGap = 0;
  T initValue{};
};

template <class T>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<isa::Same<T>>& params,
                    isa::Site site = isa::Here()) {
  isa::InitConstValue({"InitConstValue", site}, dst.local(), params.repeatTimes, params.blockNum,
                      params.dstGap, isa::BitsOf(params.initValue));
}

struct MmadParams {
  using Size = isa::Field<uint16_t>;
  using Flag = isa::Field<bool>;

  MmadParams() = default;
  MmadParams(Size rows, Size columns, Size depth)
      : m(rows.value), n(columns.value), k(depth.value) {}
  MmadParams(Size rows, Size columns, Size depth, isa::Field<uint8_t> unit_flag, Flag from_bias,
             Flag from_zero)
      : m(rows.value),
        n(columns.value),
        k(depth.value),
        unitFlag(unit_flag.value),
        cmatrixSource(from_bias.value),
        cmatrixInitVal(from_zero.value) {}
  // The last four values of this older form have no effect.
  MmadParams(Size rows, Size columns, Size depth, Flag accumulates, Size /*offset*/,
             Flag /*sparse*/, Flag /*winograd_a*/, Flag /*winograd_b*/)
      : m(rows.value), n(columns.value), k(depth.value), isBias(accumulates.value) {}

  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  bool isBias = false;  // Despite its name, it adds to what the result holds.
  uint8_t unitFlag = 0;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
  bool kDirectionAlign = false;
};

template <class C, class A, class B, class Bias>
void Mmad(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b,
          const LocalTensor<Bias>& bias, const MmadParams& params, isa::Site site = isa::Here()) {
  using Start = isa::Product::Start;
  isa::MarkCubeCode<C>();
  const Start start = params.cmatrixInitVal && !params.isBias ? Start::kZero
                      : bias.local().buffer != 0              ? Start::kBias
                                                              : Start::kResult;
  isa::Mmad({"Mmad", site}, {c.local(), a.local(), b.local(), bias.local(), params.m, params.n,
                             params.k, start, params.kDirectionAlign, params.unitFlag >= 2});
}

// With cmatrixSource, the bias is at the start of the bias table.
template <class C, class A, class B>
void Mmad(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b,
          const MmadParams& params, isa::Site site = isa::Here()) {
  const bool has_bias = params.cmatrixSource && !params.cmatrixInitVal;
  Mmad(c, a, b,
       has_bias ? LocalTensor<C>(TPosition::C2, 0, (params.n + 15) / 16 * 16, site)
                : LocalTensor<C>(),
       params, site);
}

// In this mode, Mmad first rounds floats to 11 bits.
inline void SetHF32Mode(bool is_on, isa::Site site = isa::Here()) {
  isa::SetHf32({"SetHF32Mode", site}, is_on ? isa::Hf32::kTiesToEven : isa::Hf32::kOff);
}

// Each 16 elements of the source fill every row of a fractal in L0C. Only the older products have
// it.
template <class T, class U>
void BroadCastVecToMM(const LocalTensor<T>& dst, const LocalTensor<U>& src, int32_t bursts,
                      uint8_t fractals, uint8_t src_gap, uint8_t dst_gap,
                      isa::Site site = isa::Here()) {
  for (int64_t at = 0; at < int64_t{bursts} * fractals; ++at) {
    const int64_t burst = at / fractals;
    isa::Convey({"BroadCastVecToMM", site},
                {dst[(at + burst * dst_gap) * 256].local(),
                 src[at * 16 + burst * src_gap * 32 / sizeof(U)].local(),
                 /*rows=*/16, /*count=*/16, 16 * sizeof(T), /*from_step=*/0});
  }
}

}  // namespace AscendC
