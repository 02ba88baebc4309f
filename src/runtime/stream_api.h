#pragma once

#include <memory>

#include "acl/acl_base.h"
#include "runtime/stream.h"

namespace foothill {

// The stream behind a handle; for null, the current context's default stream.
std::shared_ptr<Stream> StreamOf(aclrtStream handle);

}  // namespace foothill
