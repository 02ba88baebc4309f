// What the handles of tensors, scalars, arrays and lists stand for.
#pragma once

#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "aclnn/acl_meta.h"
#include "base/dtype.h"
#include "base/small_vector.h"
#include "base/tensor_view.h"
#include "runtime/locks.h"

namespace foothill {

namespace isa::op_api {
struct TensorFacts;
}

// These only label the dimensions of an ordinary strided tensor. The others store it in blocks.
inline bool IsPlainFormat(aclFormat format) {
  return format == ACL_FORMAT_ND || format == ACL_FORMAT_NC || format == ACL_FORMAT_NCL ||
         format == ACL_FORMAT_NCHW || format == ACL_FORMAT_NHWC || format == ACL_FORMAT_HWCN ||
         format == ACL_FORMAT_NCDHW || format == ACL_FORMAT_NDHWC;
}

// It holds what the caller gave. An operator's first phase decides whether that makes sense.
struct TensorDescriptor {
  using Numbers = SmallVector<int64_t, kMaxRank>;

  TensorDescriptor() {}  // NOLINT(modernize-use-equals-default): it must not clear the lists' room

  Numbers dims;
  Numbers strides;
  Numbers storage_dims;
  int64_t offset = 0;
  aclDataType dtype = ACL_DT_UNDEFINED;
  aclFormat format = ACL_FORMAT_ND;
  void* storage = nullptr;
  std::shared_ptr<isa::op_api::TensorFacts> facts;  // once a member function has been called
};

// Reads descriptors. No other thread can change or destroy one while this object lives.
class Descriptors {
 public:
  // Each throws for a null or dead handle, and the message has that name.
  TensorDescriptor& Get(const aclTensor* tensor, std::string_view name) const;
  const Scalar& Get(const aclScalar* scalar, std::string_view name) const;
  const std::vector<int64_t>& Get(const aclIntArray* array, std::string_view name) const;
  const std::vector<float>& Get(const aclFloatArray* array, std::string_view name) const;
  const std::vector<bool>& Get(const aclBoolArray* array, std::string_view name) const;
  const std::vector<const aclTensor*>& Get(const aclTensorList* list, std::string_view name) const;
  const std::vector<const aclScalar*>& Get(const aclScalarList* list, std::string_view name) const;

 private:
  std::lock_guard<locks::BriefLock> lock_{locks::handles};
};

// Gives a tensor another length of one dimension, unless it has been destroyed.
void SetLength(const aclTensor* tensor, size_t dim, int64_t length);

// Unlike aclDestroyTensorList, this leaves the members alive.
aclnnStatus DestroyListAlone(const aclTensorList* list);

}  // namespace foothill
