// The boundary of every C entry point: exceptions become status codes and a recent message.
#pragma once

#include <string_view>

#include "base/error.h"

namespace foothill {

// Which family of status codes a function returns.
enum class Api { kAcl, kAclnn };

// Call within a catch block. Keeps the message for aclGetRecentErrMsg, and returns the status.
int ReportCurrentException(Api api, std::string_view function) noexcept;

const char* RecentErrorMessage();

template <Api kApi = Api::kAcl, class Body>
int Guard(std::string_view function, const Body& body) noexcept {
  try {
    body();
    return ACL_SUCCESS;
  } catch (...) {
    return ReportCurrentException(kApi, function);
  }
}

// For functions that return a pointer, which is null on failure.
template <class Body>
auto GuardCreate(std::string_view function, const Body& body) noexcept {
  decltype(body()) created = nullptr;
  Guard(function, [&] { created = body(); });
  return created;
}

template <Api kApi = Api::kAcl, class T>
T* NotNull(T* pointer, std::string_view name) {
  if (pointer == nullptr) {
    Fail(kApi == Api::kAcl ? ACL_ERROR_INVALID_PARAM : ACLNN_ERR_PARAM_NULLPTR, "{} is null", name);
  }
  return pointer;
}

}  // namespace foothill
