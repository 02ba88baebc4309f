#ifndef FOOTHILL_ACLNNOP_ACLNN_HANS_ENCODE_H_
#define FOOTHILL_ACLNNOP_ACLNN_HANS_ENCODE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Compresses N fp32, fp16 or bf16 elements losslessly; N is a multiple of 64, at least 32768.
 *
 * Each element's top byte is coded into fixedOut, and into varOut once that is full. Its other
 * bytes go to mantissaOut. pdfRef is the histogram of the top bytes, as 256 int32 values: written
 * if statistic is set, and only read if not. With reshuff, all coded bytes lie together in
 * fixedOut.
 *
 * fixedOut and varOut together (with reshuff, fixedOut alone) must hold
 * N + N / 64 + 8448 * cores + 512 bytes, where cores = min(N / 32768, vector cores, 56). */
ACL_FUNC_VISIBILITY aclnnStatus aclnnHansEncodeGetWorkspaceSize(
    const aclTensor* inputTensor, aclTensor* pdfRef, bool statistic, bool reshuff,
    const aclTensor* mantissaOut, const aclTensor* fixedOut, const aclTensor* varOut,
    uint64_t* workspaceSize, aclOpExecutor** executor);

ACL_FUNC_VISIBILITY aclnnStatus aclnnHansEncode(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_HANS_ENCODE_H_ */
