// Transposes within the UB.
#pragma once

#include "ascendc/kernel/tensor.h"

namespace AscendC {

// This form transposes 16 by 16 elements.
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa::Site site = isa::Here()) {
  if (sizeof(T) != 2) isa::Refuse({"Transpose", site}, "the elements must have 16 bits");
  isa::Permute({"Transpose", site}, dst.local(), src.local(),
               {/*count=*/16, /*to_stride=*/16, /*from_stride=*/1},
               {/*count=*/16, /*to_stride=*/1, /*from_stride=*/16});
}

enum class TransposeType : uint8_t {
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW
};

struct TransposeParamsExt {
  using Field = isa::Field<uint16_t>;

  TransposeParamsExt() = default;
  TransposeParamsExt(Field n, Field c, Field h, Field w, TransposeType type)
      : nSize(n.value), cSize(c.value), hSize(h.value), wSize(w.value), transposeType(type) {}

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& scratch, const TransposeParamsExt& params,
               isa::Site site = isa::Here()) {
  isa::UseScratch({"Transpose", site}, scratch.local());
  if (params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16) return Transpose(dst, src, site);
  const int64_t pixels = int64_t{params.hSize} * params.wSize;
  const int64_t image = pixels * params.cSize;
  const bool channels_first = params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
  const int64_t rows = channels_first ? params.cSize : pixels;
  const int64_t columns = channels_first ? pixels : params.cSize;
  isa::Permute({"Transpose", site}, dst.local(), src.local(), {params.nSize, image, image},
               {/*count=*/columns, /*to_stride=*/rows, /*from_stride=*/1},
               {/*count=*/rows, /*to_stride=*/1, /*from_stride=*/columns});
}

// The strides count data blocks. A lone repeat already starts one stride on, so give it 0.
struct TransDataTo5HDParams {
  TransDataTo5HDParams() = default;
  TransDataTo5HDParams(isa::Field<bool> dst_high, isa::Field<bool> src_high,
                       isa::Field<uint8_t> repeats, isa::Field<uint16_t> dst_repeat,
                       isa::Field<uint16_t> src_repeat)
      : dstHighHalf(dst_high.value),
        srcHighHalf(src_high.value),
        repeatTimes(repeats.value),
        dstRepStride(dst_repeat.value),
        srcRepStride(src_repeat.value) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

// Each repeat takes 16 data blocks as rows, and writes their columns to 16 data blocks. A column of
// 32-bit elements takes two data blocks, and 8-bit elements use one half of each.
template <class T>
void TransDataTo5HD(const LocalTensor<T>* dst, const LocalTensor<T>* src,
                    const TransDataTo5HDParams& params, isa::Site site = isa::Here()) {
  isa::BlockList to = {{}, params.dstHighHalf, params.dstRepStride};
  isa::BlockList from = {{}, params.srcHighHalf, params.srcRepStride};
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    to.blocks[i] = dst[i].local();
    from.blocks[i] = src[i].local();
  }
  isa::TransDataTo5HD({"TransDataTo5HD", site}, to, from, params.repeatTimes);
}

// These forms take addresses from GetPhyAddr.
template <class T>
void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& params,
                    isa::Site site = isa::Here()) {
  LocalTensor<T> dst_list[NCHW_CONV_ADDR_LIST_SIZE];
  LocalTensor<T> src_list[NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dst_list[i] = LocalTensor<T>(isa::Span{isa::LocalAt({"TransDataTo5HD", site}, dst[i])});
    src_list[i] = LocalTensor<T>(isa::Span{isa::LocalAt({"TransDataTo5HD", site}, src[i])});
  }
  TransDataTo5HD(dst_list, src_list, params, site);
}

template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params, isa::Site site = isa::Here()) {
  uint64_t dst_list[NCHW_CONV_ADDR_LIST_SIZE];
  uint64_t src_list[NCHW_CONV_ADDR_LIST_SIZE];
  isa::Load({"TransDataTo5HD", site}, dst.endpoint(), NCHW_CONV_ADDR_LIST_SIZE, dst_list);
  isa::Load({"TransDataTo5HD", site}, src.endpoint(), NCHW_CONV_ADDR_LIST_SIZE, src_list);
  TransDataTo5HD<T>(dst_list, src_list, params, site);
}

}  // namespace AscendC
