#include "base/bytes.h"
#include "base/settings.h"
#include "engines/cuda/host/hans.h"
#include "engines/cuda/host/map.h"
#include "ops/cuda_engine.h"
#include "ops/hans/parameters.h"

namespace foothill {
namespace {

// The kernels need dense tensors that are aligned for packets. Another gets a stand-in.
class GpuStaging {
 public:
  GpuStaging(const Arguments& arguments, gpu::Queue& queue)
      : arguments_(arguments), queue_(queue) {}

  uint8_t* Read(size_t index) { return Stage(index, true, false); }
  uint8_t* Overwrite(size_t index) { return Stage(index, false, true); }
  uint8_t* Modify(size_t index) { return Stage(index, true, true); }

  void WriteBack() const {
    for (const auto& [stand_in, real] : written_) gpu::Convert(queue_, stand_in, real);
  }

 private:
  uint8_t* Stage(size_t index, bool read, bool write) {
    const TensorView& real = arguments_.Tensor(index);
    if (real.Count() == 0) return nullptr;
    if (real.IsContiguous() && AddressOf(real.data()) % gpu::kPacketBytes == 0) return real.data();
    const TensorView stand_in =
        real.ContiguousAt(queue_.Scratch(static_cast<size_t>(real.Bytes())));
    if (read) gpu::Convert(queue_, real, stand_in);
    if (write) written_.emplace_back(stand_in, real);
    return stand_in.data();
  }

  const Arguments& arguments_;
  gpu::Queue& queue_;
  std::vector<std::pair<TensorView, TensorView>> written_;
};

void QueueHansEncode(const Arguments& arguments, uint8_t* workspace, gpu::Queue& queue) {
  namespace at = hans_encode;
  const TensorView& input = arguments.Tensor(at::kInput);
  const bool statistic = arguments.Flag(at::kStatistic);
  GpuStaging staging(arguments, queue);
  const gpu::HansJob job{
      .elements = staging.Read(at::kInput),
      .mantissa = staging.Overwrite(at::kMantissa),
      .fixed = staging.Modify(at::kFixed),  // its unused bytes keep their values
      .var = staging.Modify(at::kVar),
      .pdf = reinterpret_cast<int32_t*>(statistic ? staging.Overwrite(at::kPdf)
                                                  : staging.Read(at::kPdf)),
      .count = input.Count(),
      .fixed_bytes = arguments.Tensor(at::kFixed).Bytes(),
      .var_bytes = arguments.Tensor(at::kVar).Bytes(),
      .element_bytes = static_cast<int>(input.element_bytes),
      .cores = codec::HansCores(input.Count(), CurrentSettings().soc->vector_cores),
      .statistic = statistic,
      .reshuff = arguments.Flag(at::kReshuff),
  };
  gpu::HansEncode(queue, job, workspace);
  staging.WriteBack();
}

void QueueHansDecode(const Arguments& arguments, uint8_t* workspace, gpu::Queue& queue) {
  namespace at = hans_decode;
  const TensorView& out = arguments.Tensor(at::kOut);
  GpuStaging staging(arguments, queue);
  const gpu::HansJob job{
      .elements = staging.Overwrite(at::kOut),
      .mantissa = staging.Read(at::kMantissa),
      .fixed = staging.Read(at::kFixed),
      .var = staging.Read(at::kVar),
      .pdf = reinterpret_cast<int32_t*>(staging.Read(at::kPdf)),
      .count = out.Count(),
      .fixed_bytes = arguments.Tensor(at::kFixed).Bytes(),
      .var_bytes = arguments.Tensor(at::kVar).Bytes(),
      .element_bytes = static_cast<int>(out.element_bytes),
      .reshuff = arguments.Flag(at::kReshuff),
  };
  gpu::HansDecode(queue, job, workspace);
  staging.WriteBack();
}

}  // namespace

constinit const CudaKernel kCudaHansEncode = {
    [](const Arguments& arguments) {
      return gpu::HansEncodeWorkspaceBytes(arguments.Tensor(hans_encode::kInput).Count());
    },
    QueueHansEncode};

constinit const CudaKernel kCudaHansDecode = {
    [](const Arguments& arguments) {
      return gpu::HansDecodeWorkspaceBytes(arguments.Tensor(hans_decode::kOut).Count());
    },
    QueueHansDecode};

}  // namespace foothill
