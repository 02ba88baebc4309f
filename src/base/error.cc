#include "base/error.h"

namespace foothill {

void ThrowFormatted(int status, fmt::string_view format, fmt::format_args arguments) {
  throw Error(status, fmt::vformat(format, arguments));
}

}  // namespace foothill
