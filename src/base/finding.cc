#include "base/finding.h"

#include "base/text.h"

namespace foothill {
namespace {

constexpr KindFacts kKinds[] = {
    {Kind::kGmBounds, "gm-bounds",
     "check the offset and the last tile's length; DataCopyPad copies an exact number of bytes"},
    {Kind::kUbBounds, "ub-bounds",
     "InitBuffer takes bytes and instructions count elements; enlarge the buffer or lower the "
     "count"},
    {Kind::kUbCapacity, "ub-capacity",
     "use smaller tiles or fewer buffers, or reuse the UB after TPipe::Reset"},
    {Kind::kAlignment, "alignment", "keep offsets in the UB to multiples of 32 bytes"},
    {Kind::kQueue, "queue",
     "each tensor goes through AllocTensor, EnQue, DeQue and FreeTensor, once each and in that "
     "order"},
    {Kind::kUninitialized, "uninitialized",
     "write these bytes first, or copy out only the elements that were computed"},
    {Kind::kPipeRace, "pipe-race",
     "pass the tensor through EnQue and DeQue, or put SetFlag and WaitFlag between the two"},
    {Kind::kCoreRace, "core-race",
     "give each block its own range, put SyncAll between the two, or use SetAtomicAdd"},
    {Kind::kDeadlock, "deadlock",
     "every wait needs its counterpart, on every path and in every block"},
    {Kind::kUnsupportedType, "unsupported-type", "Cast to float, compute, and Cast back"},
    {Kind::kCubeBounds, "cube-bounds",
     "size the buffer for whole fractals: 16 rows of 32 bytes, or 16 by 16 results"},
    {Kind::kCubeCapacity, "cube-capacity", "use smaller tiles or fewer buffers"},
    {Kind::kPosition, "position",
     "the cube unit multiplies A2 by B2 into CO1, and the vector unit works in the UB"},
    {Kind::kFractal, "fractal",
     "a fractal is 16 rows of 32 bytes; L0A holds them along K first, and L0B along N first"},
    {Kind::kFlag, "flag", "wait once for each time that a flag is set"},
    {Kind::kMatmulUse, "matmul", ""},
    {Kind::kLimit, "limit", ""},
    {Kind::kOverlap, "overlap", "give the result a buffer of its own"},
    {Kind::kScratch, "scratch",
     "pass a scratch tensor of its own, of the size that the host's Get...TmpSize gives"},
    {Kind::kCompiler, "compiler", ""},
    {Kind::kUnwrittenOutput, "unwritten-output",
     "check the last block's and the last tile's lengths; if the caller clears the output, turn "
     "this check off"},
    {Kind::kHostAccess, "host-access", "copy to or from host memory with aclrtMemcpy"},
    {Kind::kMissingSync, "missing-sync",
     "call aclrtSynchronizeStream first, or use aclrtMemcpyAsync on the same stream"},
    {Kind::kWrongMemory, "wrong-memory",
     "device memory comes from aclrtMalloc; aclrtMallocHost and malloc give host memory"},
    {Kind::kStreamRace, "stream-race",
     "record an event after the first, and make the other stream wait for it with "
     "aclrtStreamWaitEvent"},
    {Kind::kLeak, "leak", "free or destroy it before aclFinalize"},
    {Kind::kAssertion, "assertion", ""},
    {Kind::kBadArgument, "bad-argument", ""},
    {Kind::kNotSupported, "not-supported",
     "the kernel may well be right; this is a gap in Foothill"},
    {Kind::kCrash, "crash", ""},
};
static_assert(std::size(kKinds) <= 8 * sizeof(KindSet));

}  // namespace

std::span<const KindFacts> Kinds() { return kKinds; }

const KindFacts& FactsOf(Kind kind) { return kKinds[static_cast<size_t>(kind)]; }

std::optional<Kind> FindCheck(std::string_view name) {
  for (const KindFacts& facts : kKinds) {
    if (EqualIgnoringCase(facts.name, name)) return facts.kind;
  }
  return std::nullopt;
}

std::string CheckNames() {
  std::string names;
  for (const KindFacts& facts : kKinds) names.append(names.empty() ? "" : ", ").append(facts.name);
  return names;
}

}  // namespace foothill
