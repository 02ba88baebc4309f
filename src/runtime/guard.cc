#include "runtime/guard.h"

#include <array>
#include <new>

namespace foothill {
namespace {

// A fixed buffer, so that running out of memory can be reported too.
thread_local std::array<char, 1024> recent_message{};

void Remember(std::string_view function, std::string_view reason) {
  *fmt::format_to_n(recent_message.data(), recent_message.size() - 1, "{}: {}", function, reason)
       .out = '\0';
}

}  // namespace

int ReportCurrentException(Api api, std::string_view function) noexcept {
  const bool aclnn = api == Api::kAclnn;
  try {
    std::rethrow_exception(std::current_exception());
  } catch (const Error& error) {
    Remember(function, error.what());
    const bool is_aclnn_status = error.status() / 1000 % 100 == 61;
    return aclnn && !is_aclnn_status ? ACLNN_ERR_RUNTIME_ERROR : error.status();
  } catch (const std::bad_alloc&) {
    Remember(function, "out of memory");
    return aclnn ? ACLNN_ERR_RUNTIME_ERROR : ACL_ERROR_BAD_ALLOC;
  } catch (const std::exception& error) {
    Remember(function, error.what());
  } catch (...) {
    Remember(function, "an unknown exception");
  }
  return aclnn ? ACLNN_ERR_INNER : ACL_ERROR_INTERNAL_ERROR;
}

const char* RecentErrorMessage() {
  return recent_message[0] == '\0' ? nullptr : recent_message.data();
}

}  // namespace foothill
