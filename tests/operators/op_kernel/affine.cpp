#include "kernel_operator.h"

// Every instance has a class of this name, and no two are the same.
struct Tensor : AscendC::GlobalTensor<DTYPE_X> {
  explicit Tensor(GM_ADDR address) { SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(address)); }
};

extern "C" __global__ __aicore__ void affine(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace,
                                             GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  Tensor staged(AscendC::GetUserWorkspace(workspace));
  const Span& span = data.span;
  for (int64_t i = 0; i < span.length; ++i) {
    DTYPE_X value = data.factor * Tensor(x).GetValue(i) + data.shifts[i % 2];
    if (TILING_KEY_IS(20)) {
      value += Tensor(bias).GetValue(i);
    } else if (TILING_KEY_IS(1)) {
      static_assert(ORIG_DTYPE_BIAS == DT_FLOAT || ORIG_DTYPE_BIAS == DT_INT32);
    }
    staged.SetValue(span.isReversed != 0 ? span.length - 1 - i : i, value);
  }
  for (int64_t i = 0; i < span.length; ++i) Tensor(y).SetValue(i, staged.GetValue(i));
}
