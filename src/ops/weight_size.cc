#include "aclnn/aclnn_weight_size.h"
#include "plan/validation.h"
#include "runtime/descriptors.h"
#include "runtime/guard.h"

aclnnStatus aclnnCalculateMatmulWeightSizeV2(const aclIntArray* tensorShape,
                                             aclDataType /*dataType*/, uint64_t* weightTensorSize) {
  using namespace foothill;  // NOLINT(google-build-using-namespace): the C name must be global
  return Guard<Api::kAclnn>(__func__, [&] {
    const Descriptors descriptors;
    int64_t count = 1;
    for (const int64_t length : descriptors.Get(tensorShape, "tensorShape")) {
      RequireWithin("an element of tensorShape", length, 0, kMaxViewSize);
      count = CheckedProduct(count, length);
    }
    *NotNull<Api::kAclnn>(weightTensorSize, "weightTensorSize") = static_cast<uint64_t>(count);
  });
}
