// What aclTensor and aclScalar handles stand for.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "aclnn/acl_meta.h"
#include "base/dtype.h"

namespace foothill {

// As the caller gave it. An operator's first phase decides whether it makes sense.
struct TensorDescriptor {
  std::vector<int64_t> dims;
  std::vector<int64_t> strides;
  std::vector<int64_t> storage_dims;
  int64_t offset = 0;
  aclDataType dtype = ACL_DT_UNDEFINED;
  aclFormat format = ACL_FORMAT_ND;
  void* storage = nullptr;
};

// These throw, naming the argument, for a null or dead handle.
std::shared_ptr<const TensorDescriptor> DescriptorOf(const aclTensor* tensor,
                                                     std::string_view name);
Scalar ValueOf(const aclScalar* scalar, std::string_view name);
std::vector<int64_t> ValuesOf(const aclIntArray* array, std::string_view name);
std::vector<float> ValuesOf(const aclFloatArray* array, std::string_view name);
std::vector<bool> ValuesOf(const aclBoolArray* array, std::string_view name);
std::vector<const aclTensor*> ValuesOf(const aclTensorList* list, std::string_view name);

}  // namespace foothill
