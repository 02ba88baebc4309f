// aclTensorDesc and aclDataBuffer, which the aclop functions take.
#pragma once

#include <string_view>
#include <vector>

#include "acl/acl_base.h"

namespace foothill {

struct DescribedTensor {
  aclDataType dtype;
  std::vector<int64_t> dims;
  void* data;
};

// Throws an Error if a handle is dead, or if the buffer is smaller than the shape needs.
DescribedTensor Describe(const aclTensorDesc* desc, const aclDataBuffer* buffer,
                         std::string_view name);

}  // namespace foothill
