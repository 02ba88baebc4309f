#include "hccl/guard.h"

#include <cstdio>
#include <new>
#include <system_error>

#include "acl/acl.h"

namespace foothill::hccl {

HcclResult ResultOfCurrentException() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return static_cast<HcclResult>(error.status());
  } catch (const std::bad_alloc&) {
    return HCCL_E_MEMORY;
  } catch (const std::system_error&) {
    return HCCL_E_SYSCALL;
  } catch (...) {
    return HCCL_E_INTERNAL;
  }
}

HcclResult ReportCurrentException(const char* function) noexcept {
  const auto report = [&](const char* reason) {
    std::fprintf(stderr, "foothill: error: %s: %s\n", function, reason);
  };
  try {
    throw;
  } catch (const std::bad_alloc&) {
    report("out of memory");
  } catch (const std::exception& error) {
    report(error.what());
  } catch (...) {
    report("an unknown exception");
  }
  return ResultOfCurrentException();
}

void CheckAcl(aclError status) {
  if (status == ACL_SUCCESS) return;
  const char* reason = aclGetRecentErrMsg();
  Fail(HCCL_E_RUNTIME, "{} (status {})", reason == nullptr ? "the runtime failed" : reason, status);
}

}  // namespace foothill::hccl
