#include "kernel_operator_list_tensor_intf.h"

struct Tensor : AscendC::GlobalTensor<float> {
  explicit Tensor(void* address) { SetGlobalBuffer(static_cast<__gm__ float*>(address)); }
};

extern "C" __global__ __aicore__ void accumulate(GM_ADDR total, GM_ADDR terms, GM_ADDR weights,
                                                 GM_ADDR new_total, GM_ADDR last,
                                                 GM_ADDR /*workspace*/, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  const AscendC::ListTensorDesc list(terms);
  for (int64_t i = 0; i < data.length; ++i) {
    float sum = Tensor(total).GetValue(i);
    for (uint32_t term = 0; term < list.GetSize(); ++term)
      sum += Tensor(weights).GetValue(term) * Tensor(list.GetDataPtr<float>(term)).GetValue(i);
    Tensor(new_total).SetValue(i, sum);
  }
  Tensor(last).SetValue(1, data.lastWeight);
}

// Left over from an earlier form of the kernel, as in published operators.
void accumulate_do(uint32_t blocks, void* stream) { accumulate<<<blocks, nullptr, stream>>>(gone); }
