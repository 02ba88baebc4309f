// Kernels that were compiled against earlier headers call the instructions by these names.
#include "ascendc/kernel/isa_cube.h"
#include "ascendc/kernel/launch.h"

#pragma GCC visibility push(default)
namespace foothill::isa {

// The name of a parameter's type is a part of the function's symbol.
struct Packing : GatherMaskArguments {};
struct Merging : MrgSortArguments {};

int Launch(const Target& target, const Closure& closure) {
  return Launch(target, closure, nullptr);
}

int32_t MakePool(const Call& call, const void* owner, int32_t parent, int64_t bytes,
                 int32_t share) {
  return MakePoolIn(call, Space::kUb, owner, parent, bytes, share);
}

Span PlaceBuffer(const Call& call, int64_t address, int64_t count, Element element) {
  return PlaceBufferIn(call, Space::kUb, address, count, element);
}

uint64_t Pack(const Call& call, const Local& dst, const Operand& src, const Packing& packing) {
  return GatherMask(call, dst, src, packing);
}

void SpreadToBlocks(const Call& call, const Operand& dst, const Local& src, int64_t repeats) {
  Brcb(call, dst, src, repeats);
}

void MeetBlocks(const Call& call, int64_t count) { SyncAll(call, count); }

void SignalBlock(const Call& call, const void* workspace, int64_t block, int64_t event) {
  IBSet(call, workspace, block, event);
}

void AwaitBlock(const Call& call, const void* workspace, int64_t block, int64_t event) {
  IBWait(call, workspace, block, event);
}

void Barrier(const Call& call, Pipe pipe) { PipeBarrier(call, pipe); }

void GatherBlocks(const Call& call, const Operand& dst, const Local& src, const Local& offsets,
                  int64_t repeats) {
  Gatherb(call, dst, src, offsets, repeats);
}

void TransposeBlocks(const Call& call, const BlockList& dst, const BlockList& src,
                     int64_t repeats) {
  TransDataTo5HD(call, dst, src, repeats);
}

void Ramp(const Call& call, const Operand& dst, uint64_t first, uint64_t step, const Lanes& lanes) {
  ArithProgression(call, dst, first, step, lanes);
}

void XorSum(const Call& call, const Local& dst, const Local& a, const Local& b, int64_t count) {
  ReduceXorSum(call, dst, a, b, count);
}

uint64_t LastSum(const Call& call) { return GetAccVal(call); }

Extreme LastExtreme(const Call& call) { return GetReduceMaxMinCount(call); }

void Merge(const Call& call, const Local& dst, const Merging& merging) {
  MrgSort(call, dst, merging);
}

MrgSortResult LastMerge(const Call& call) { return GetMrgSortResult(call); }

void SortRuns(const Call& call, const Local& dst, const Local& src, const Local* indices,
              int64_t length, int64_t runs) {
  Sort(call, dst, src, indices, length, runs);
}

void SetCastScale(const Call& call, float scale) { SetDeqScale(call, scale); }

void SetMask(const Call& call, const Lanes& lanes) { SetVectorMask(call, lanes); }

void FillGlobal(const Call& call, const Endpoint& to, int64_t count, uint64_t value) {
  InitGlobalMemory(call, to, count, value);
}

void Accumulate(const Call& call, Along along, const Local& dst, const Local* last_row,
                const Matrix& src) {
  CumSum(call, along, dst, last_row, src);
}

Span QueueAllocate(const Call& call, int32_t queue) { return AllocTensor(call, queue); }

void QueuePush(const Call& call, int32_t queue, const Local& tensor) { EnQue(call, queue, tensor); }

Span QueuePop(const Call& call, int32_t queue) { return DeQue(call, queue); }

void QueueFree(const Call& call, int32_t queue, const Local& tensor) {
  FreeTensor(call, queue, tensor);
}

void Dump(const Call& call, const Endpoint& tensor, uint32_t tag, int64_t count,
          int64_t row_length) {
  DumpTensor(call, tensor, tag, count, row_length);
}

void* Expose(const Call& call, const Local& local) { return GetPhyAddr(call, local); }

Span UnusedBytes(const Call& call) { return PopStackBuffer(call); }

int64_t BlockIndex(const Call& call) { return GetBlockIdx(call); }

int64_t BlockCount(const Call& call) { return GetBlockNum(call); }

int64_t InstructionCount(const Call& call) { return GetSystemCycle(call); }

uint64_t CastScalar(const Call& call, Rounding rounding, Element to, Element from, uint64_t value) {
  return ScalarCast(call, rounding, to, from, value);
}

void Reshape(const Call& call, const Local& dst, const Local& src, const Rows& rows) {
  BroadcastOrPad(call, dst, src, rows);
}

}  // namespace foothill::isa
#pragma GCC visibility pop
