#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <utility>

#include "acl/acl.h"

namespace foothill::hccl {

// Runs work in a stream's order, and fails the stream if the work throws.
//
// A host function has no way to return a failure. So after each, the stream waits for an event
// that a helper stream records. Work that fails destroys the helper by force, and the runtime then
// fails every stream that waits for one of its events.
class StreamOrder {
 public:
  StreamOrder() = default;
  ~StreamOrder();
  StreamOrder(const StreamOrder&) = delete;
  StreamOrder& operator=(const StreamOrder&) = delete;

  // `work` must keep this object alive. `function` is a literal, for the message of a failure.
  void Launch(const char* function, aclrtStream stream, std::function<void()> work);

 private:
  aclrtStream HelperOf(aclrtStream stream);
  void DestroyHelper(aclrtStream helper);

  std::mutex mutex_;
  // The context is part of the key, because each has a null stream of its own.
  std::map<std::pair<aclrtContext, aclrtStream>, aclrtStream> helpers_;
};

}  // namespace foothill::hccl
