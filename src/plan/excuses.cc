#include "plan/excuses.h"

#include <algorithm>

#include "base/overlap.h"
#include "base/report.h"

namespace foothill {
namespace {

// ggml describes a quantised tensor to aclnnCat with its shape in elements, but with its strides
// in blocks of 32 or more. No result can be right, but its test program must get past these cases.
bool IsCatOfGgmlBlocks(const Arguments& arguments) {
  constexpr int64_t kLeastBlock = 32;
  if (arguments.op->name != "aclnnCat" || arguments.tensors.size() != 3) return false;
  const Argument& out = arguments.tensors[2];
  if (out.rank != 4 || out.dims[3] % kLeastBlock != 0 || !FitsSizeLimit(out)) return false;
  const bool is_quantised =
      out.dtype == ACL_DT_UNDEFINED || out.dtype == ACL_INT4 || out.dtype == ACL_INT8;
  return is_quantised && out.strides[2] > 0 && out.strides[2] <= out.dims[3] / kLeastBlock &&
         OverlapsItself(out);
}

}  // namespace

bool TryToExcuse(Arguments& arguments, const Error& refusal) {
  if (!IsCatOfGgmlBlocks(arguments)) return false;
  Publish({.kind = Kind::kBadArgument,
           .severity = Severity::kWarning,
           .where = {"aclnnCat", 0},
           .message = fmt::format("nothing is written, because {}", refusal.what()),
           .remedy = "ggml makes this call for CONCAT of quantised tensors; join them in fp16"});
  for (Argument& tensor : arguments.tensors) {
    tensor.rank = 1;
    tensor.dims[0] = 0;
  }
  return true;
}

}  // namespace foothill
