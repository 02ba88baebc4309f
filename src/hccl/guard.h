// The boundary of every C entry point: exceptions become an HcclResult and a message.
#pragma once

#include <string_view>

#include "base/error.h"
#include "hccl/hccl_types.h"

namespace foothill::hccl {

// Call these within a catch block. The second also writes the reason to standard error.
HcclResult ResultOfCurrentException() noexcept;
HcclResult ReportCurrentException(const char* function) noexcept;

template <class Body>
HcclResult Guard(const char* function, const Body& body) noexcept {
  try {
    body();
    return HCCL_SUCCESS;
  } catch (...) {
    return ReportCurrentException(function);
  }
}

template <class T>
T* NotNull(T* pointer, std::string_view name) {
  if (pointer == nullptr) Fail(HCCL_E_PTR, "{} is null", name);
  return pointer;
}

// Turns the failure of one of the runtime's functions into an Error.
void CheckAcl(aclError status);

}  // namespace foothill::hccl
