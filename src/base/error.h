#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "acl/acl_base.h"
#include "aclnn/acl_meta.h"

namespace foothill {

// A failure, with the Ascend status code that the C interface returns for it.
class Error : public std::runtime_error {
 public:
  Error(int status, const std::string& message) : std::runtime_error(message), status_(status) {}
  int status() const { return status_; }

 private:
  int status_;
};

// An argument of the wrong dtype, which Python tells from one with a wrong value.
class DtypeError : public Error {
 public:
  explicit DtypeError(const std::string& message) : Error(ACLNN_ERR_PARAM_INVALID, message) {}
};

// Old versions of {fmt} have no get(), and new ones deprecate the implicit conversion to text.
template <class Format>
fmt::string_view TextOfFormat(const Format& format) {
  if constexpr (requires { format.get(); }) {
    return format.get();
  } else {
    return format;
  }
}

[[noreturn]] void ThrowFormatted(int status, fmt::string_view format, fmt::format_args arguments);

template <class... Args>
[[noreturn]] void Fail(int status, fmt::format_string<const Args&...> format, const Args&... args) {
  ThrowFormatted(status, TextOfFormat(format), fmt::make_format_args(args...));
}

// Refuses an operator's argument.
template <class... Args>
[[noreturn]] void FailInvalid(fmt::format_string<const Args&...> format, const Args&... args) {
  ThrowFormatted(ACLNN_ERR_PARAM_INVALID, TextOfFormat(format), fmt::make_format_args(args...));
}

template <class... Args>
[[noreturn]] void FailDtype(fmt::format_string<const Args&...> format, const Args&... args) {
  throw DtypeError(fmt::vformat(TextOfFormat(format), fmt::make_format_args(args...)));
}

// Refuses stored bytes that do not follow their format.
template <class... Args>
[[noreturn]] void FailDamaged(fmt::format_string<const Args&...> format, const Args&... args) {
  ThrowFormatted(ACL_ERROR_PARSE_FILE, TextOfFormat(format), fmt::make_format_args(args...));
}

}  // namespace foothill
