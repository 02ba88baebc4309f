#include "ops/cuda_engine.h"

#include <algorithm>

#include "base/error.h"
#include "base/overlap.h"
#include "engines/cuda/host/map.h"
#include "ops/elementwise.h"
#include "ops/validation.h"

namespace foothill {
namespace {

void QueuePieces(const Operator& op, const Arguments& arguments, gpu::Queue& queue) {
  std::vector<Piece> pieces = op.split(op, arguments);
  // No piece may read what an earlier one has written.
  for (auto piece = pieces.begin() + 1; piece != pieces.end(); ++piece) {
    for (TensorView& input : std::span(piece->inputs).first(piece->input_count)) {
      if (std::any_of(pieces.begin(), piece,
                      [&](const Piece& earlier) { return Overlap(input, earlier.out); }))
        input = gpu::ConvertedCopy(queue, input, input.dtype);
    }
  }
  for (const Piece& piece : pieces) {
    gpu::Map(queue, piece.function->kernel(piece.dtype).name, ConstantsOf(piece), piece.dtype,
             std::span(piece.inputs).first(piece.input_count), piece.out);
  }
}

// A dense copy on the GPU of an operand in ordinary host memory.
class Mirror {
 public:
  Mirror(const TensorView& real, bool is_written, gpu::Queue& queue)
      : real_(real),
        is_written_(is_written),
        packed_(static_cast<size_t>(real.Bytes())),
        on_gpu_(queue.Scratch(packed_.size())) {
    CopyElements(real_, real_.ContiguousAt(packed_.data()));
  }

  TensorView View() const { return real_.ContiguousAt(on_gpu_); }

  // An output too, since a kernel may leave some of it as it was.
  void Upload(gpu::Queue& queue) const { queue.Copy(on_gpu_, packed_.data(), packed_.size()); }

  void Download(gpu::Queue& queue) {
    if (is_written_) queue.Copy(packed_.data(), on_gpu_, packed_.size());
  }

  void Unpack() {
    if (is_written_) CopyElements(real_.ContiguousAt(packed_.data()), real_);
  }

 private:
  TensorView real_;
  bool is_written_;
  std::vector<uint8_t> packed_;
  uint8_t* on_gpu_;
};

void QueueKernels(const Operator& op, const Arguments& arguments, uint8_t* workspace,
                  gpu::Queue& queue) {
  if (op.cuda == nullptr) return QueuePieces(op, arguments, queue);
  if (workspace == nullptr || !queue.Reaches(workspace, "workspace"))
    workspace = queue.Scratch(op.cuda->workspace_bytes(arguments));
  op.cuda->queue(arguments, workspace, queue);
}

}  // namespace

uint64_t CudaWorkspaceBytes(const Operator& op, const Arguments& arguments) {
  if (!HasCudaKernel(op)) FailInvalid("it has no kernel for the cuda engine; use native or aicore");
  return op.cuda != nullptr ? op.cuda->workspace_bytes(arguments) : 0;
}

void RunOnGpu(const Operator& op, const Arguments& arguments, uint8_t* workspace,
              gpu::Queue& queue) {
  std::vector<size_t> on_host;
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    if (op.parameters[i].IsTensor() && arguments.Tensor(i).Count() != 0 &&
        !queue.Reaches(arguments.Tensor(i).data(), NameIn(op, i)))
      on_host.push_back(i);
  }
  if (on_host.empty()) return QueueKernels(op, arguments, workspace, queue);

  Arguments mirrored = arguments;
  std::vector<Mirror> mirrors;
  for (const size_t i : on_host) {
    mirrored.values[i] =
        mirrors.emplace_back(arguments.Tensor(i), op.parameters[i].IsWritten(), queue).View();
  }
  try {
    for (const Mirror& mirror : mirrors) mirror.Upload(queue);
    QueueKernels(op, mirrored, workspace, queue);
    for (Mirror& mirror : mirrors) mirror.Download(queue);
  } catch (...) {
    queue.Wait();  // for the copies, whose memory is about to go
    throw;
  }
  queue.Wait();
  for (Mirror& mirror : mirrors) mirror.Unpack();
}

}  // namespace foothill
