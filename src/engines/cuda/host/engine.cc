#include "engines/cuda/host/engine.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/float_environment.h"
#include "engines/cuda/host/hans.h"
#include "engines/cuda/host/map.h"
#include "engines/cuda/host/module.h"
#include "engines/native/engine.h"
#include "simd/strided.h"

namespace foothill {
namespace {

[[noreturn]] void RefuseAscendKernel() {
  FailInvalid("it has no kernel for the cuda engine; use native or aicore");
}

void QueueStep(const MapStep& step, const BoundStep& bound, gpu::Queue& queue) {
  gpu::Map(queue, step.function->kernel(step.dtype).name, step.ToConstants(), step.dtype,
           bound.views.first(bound.views.size() - 1), bound.views.back());
}

// `whole` is the position of the tensor that is not compressed.
template <class HansStep>
gpu::HansJob JobFor(const HansStep& step, const BoundStep& bound, size_t whole) {
  const auto address = [&](size_t operand) {
    return bound.views[operand].Count() == 0 ? nullptr : bound.views[operand].data();
  };
  return {.elements = address(whole),
          .mantissa = address(HansStep::kMantissa),
          .fixed = address(HansStep::kFixed),
          .var = address(HansStep::kVar),
          .pdf = reinterpret_cast<int32_t*>(address(HansStep::kPdf)),
          .count = bound.views[whole].Count(),
          .fixed_bytes = bound.views[HansStep::kFixed].Bytes(),
          .var_bytes = bound.views[HansStep::kVar].Bytes(),
          .element_bytes = static_cast<int>(bound.views[whole].element_bytes),
          .reshuff = step.reshuff};
}

void QueueStep(const HansEncodeStep& step, const BoundStep& bound, gpu::Queue& queue) {
  gpu::HansJob job = JobFor(step, bound, HansEncodeStep::kInput);
  job.cores = codec::HansCores(job.count, CurrentSettings().soc->vector_cores);
  job.statistic = step.statistic;
  gpu::HansEncode(queue, job, bound.scratch.data());
}

void QueueStep(const HansDecodeStep& step, const BoundStep& bound, gpu::Queue& queue) {
  gpu::HansDecode(queue, JobFor(step, bound, HansDecodeStep::kOut), bound.scratch.data());
}

void QueueStep(const KernelStep& /*step*/, const BoundStep& /*bound*/, gpu::Queue& /*queue*/) {
  RefuseAscendKernel();
}

void QueueStep(const auto& /*step*/, const BoundStep& /*bound*/, gpu::Queue& /*queue*/) {
  Fail(ACLNN_ERR_INNER, "one of its steps has no CUDA kernel, so its row must have cuda = no");
}

// Gives the native kernels a copy of each operand that is the GPU's.
class ThroughHostRunner final : public HostRunner {
 public:
  ThroughHostRunner(const Arguments& arguments, gpu::Queue& queue) : queue_(queue) {
    for (const Argument& tensor : arguments.tensors)
      is_on_gpu_.emplace_back(tensor.Count() != 0 && queue.Reaches(tensor.data(), tensor.Name()));
    queue.Wait();  // Earlier work may still be writing an operand on the host.
  }

  bool CanUse(const BoundStep& bound, size_t operand) override {
    const Buffer buffer = bound.uses[operand].buffer;
    return !(buffer.kind == Buffer::Kind::kArgument && is_on_gpu_[buffer.index]) &&
           HostRunner::CanUse(bound, operand);
  }

  // One side is a stand-in, which is on the host and contiguous.
  void Copy(const TensorView& from, const TensorView& to) override {
    const bool downloads = queue_.Reaches(from.data(), "an operand");
    if (!downloads && !queue_.Reaches(to.data(), "an operand")) return HostRunner::Copy(from, to);
    const auto bytes = static_cast<size_t>(from.Bytes());
    const TensorView& on_gpu = downloads ? from : to;
    const bool is_dense = on_gpu.IsContiguous();
    const TensorView packed = is_dense ? on_gpu : on_gpu.ContiguousAt(queue_.Scratch(bytes));
    if (downloads) {
      if (!is_dense) gpu::Convert(queue_, from, packed);
      queue_.Copy(to.data(), packed.data(), bytes);
    } else {
      queue_.Copy(packed.data(), from.data(), bytes);
      if (!is_dense) gpu::Convert(queue_, packed, to);
    }
    queue_.Wait();
  }

 private:
  gpu::Queue& queue_;
  SmallVector<bool, 8> is_on_gpu_;  // for each tensor of the arguments
};

class GpuRunner final : public StepRunner {
 public:
  GpuRunner(const Arguments& arguments, gpu::Queue& queue) : queue_(queue) {
    for (const Argument& tensor : arguments.tensors)
      is_on_host_.emplace_back(tensor.Count() != 0 && !queue.Reaches(tensor.data(), tensor.Name()));
  }

  // Scratch memory stands in for a workspace that is null, or is on the host.
  void RunWhole(const Plan& plan, uint8_t* workspace) {
    if (plan.workspace_bytes() != 0 &&
        (workspace == nullptr || !queue_.Reaches(workspace, "workspace")))
      workspace = Allocate(plan.workspace_bytes());
    try {
      RunPlan(plan, workspace, *this);
    } catch (...) {
      WaitForCopies();
      throw;
    }
    WaitForCopies();
  }

  void Run(const BoundStep& bound) override {
    std::visit([&](const auto& step) { QueueStep(step, bound, queue_); }, bound.primitive);
  }

  bool CanUse(const BoundStep& bound, size_t operand) override {
    const Buffer buffer = bound.uses[operand].buffer;
    if (buffer.kind == Buffer::Kind::kConstant ||
        (buffer.kind == Buffer::Kind::kArgument && is_on_host_[buffer.index]))
      return false;
    return TakesStrides(bound.primitive) ||
           AddressOf(bound.views[operand].data()) % gpu::kPacketBytes == 0;
  }

  uint8_t* Allocate(size_t bytes) override { return queue_.Scratch(bytes); }

  // The side that is not on the host is a stand-in, and so is contiguous.
  void Copy(const TensorView& from, const TensorView& to) override {
    const bool uploads = !queue_.Reaches(from.data(), "an operand");
    if (!uploads && queue_.Reaches(to.data(), "an operand")) return gpu::Convert(queue_, from, to);
    std::vector<uint8_t>& packed = packed_.emplace_back(from.Bytes());
    if (uploads) {
      CopyElements(from, from.ContiguousAt(packed.data()));
      return queue_.Copy(to.data(), packed.data(), packed.size());
    }
    queue_.Copy(packed.data(), from.data(), packed.size());
    queue_.Wait();
    CopyElements(to.ContiguousAt(packed.data()), to);
  }

 private:
  // The memory that they use goes with this object.
  void WaitForCopies() {
    if (!packed_.empty()) queue_.Wait();
  }

  gpu::Queue& queue_;
  SmallVector<bool, 8> is_on_host_;  // for each tensor of the arguments
  std::vector<std::vector<uint8_t>> packed_;
};

void RunOnQueue(const Arguments& arguments, const Plan& plan, uint8_t* workspace,
                gpu::Queue& queue) {
  const auto is_for_host = [](const Plan::Step& step) {
    const auto* map = std::get_if<MapStep>(&step.primitive);
    return map != nullptr && !map->function->kernel(map->dtype).is_on_gpu;
  };
  if (arguments.op->runs_on_gpu && std::ranges::none_of(plan.steps(), is_for_host))
    return GpuRunner(arguments, queue).RunWhole(plan, workspace);
  const DefaultFloatEnvironment environment;
  ThroughHostRunner runner(arguments, queue);
  RunPlan(plan, runner.Allocate(plan.workspace_bytes()), runner);
}

}  // namespace

uint64_t CudaEngine::ScratchBytes(const Primitive& primitive,
                                  std::span<const TensorView> operands) const {
  if (std::holds_alternative<KernelStep>(primitive)) RefuseAscendKernel();
  if (std::holds_alternative<HansEncodeStep>(primitive))
    return gpu::HansEncodeWorkspaceBytes(operands[HansEncodeStep::kInput].Count());
  if (std::holds_alternative<HansDecodeStep>(primitive))
    return gpu::HansDecodeWorkspaceBytes(operands[HansDecodeStep::kOut].Count());
  return 0;
}

void CudaEngine::SetWork(Task& task, Launch launch) const {
  gpu::SetWork(task, [launch = std::move(launch)](gpu::Queue& queue) {
    RunOnQueue(launch.executor->arguments, launch.executor->plan, launch.workspace, queue);
  });
}

void CudaEngine::RunNow(const Arguments& arguments, const Plan& plan) const {
  QueueOnStream(arguments, plan, gpu::TheDriver().ThreadsOwnStream(0));
}

void QueueOnStream(const Arguments& arguments, const Plan& plan, gpu::StreamId stream) {
  gpu::Queue queue(stream);
  RunOnQueue(arguments, plan, nullptr, queue);
  const std::function<void()> verdict = queue.TakeVerdict();
  if (verdict || queue.UsesHostMemory()) queue.Wait();
  if (verdict) verdict();
}

}  // namespace foothill
