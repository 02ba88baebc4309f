// Start-up, shut-down, and the small queries.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"
#include "aclnn/aclnn_base.h"
#include "base/dtype.h"
#include "base/half.h"
#include "base/settings.h"
#include "base/text.h"
#include "runtime/device.h"
#include "runtime/guard.h"
#include "runtime/host_events.h"
#include "runtime/rt.h"
#include "runtime/stream.h"

namespace foothill {
namespace {

enum class Phase { kFresh, kInitialized, kFinalized };
std::atomic<Phase> phase{Phase::kFresh};

void CheckSetUp(const char* config_path) {
  DeviceCount();  // which reads the settings, and loads the engine
  if (config_path != nullptr && *config_path != '\0' && access(config_path, R_OK) != 0) {
    Fail(ACL_ERROR_INVALID_FILE, "cannot read configPath {}", Quoted(config_path));
  }
}

}  // namespace
}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclError aclInit(const char* configPath) {
  return Guard(__func__, [&] {
    CheckSetUp(configPath);
    if (phase.exchange(Phase::kInitialized) == Phase::kInitialized) {
      Fail(ACL_ERROR_REPEAT_INITIALIZE, "ACL is initialised already");
    }
  });
}

aclError aclFinalize() {
  return Guard(__func__, [] {
    if (phase.exchange(Phase::kFinalized) == Phase::kFinalized) {
      Fail(ACL_ERROR_REPEAT_FINALIZE, "ACL is finalised already");
    }
    host_events.Announce(Finalizing{});
    Stream::FinishAll({});
  });
}

aclnnStatus aclnnInit(const char* configPath) {
  return Guard<Api::kAclnn>(__func__, [&] { CheckSetUp(configPath); });
}

aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion, int32_t* patchVersion) {
  return Guard(__func__, [&] {
    *NotNull(majorVersion, "majorVersion") = FOOTHILL_VERSION_MAJOR;
    *NotNull(minorVersion, "minorVersion") = FOOTHILL_VERSION_MINOR;
    *NotNull(patchVersion, "patchVersion") = FOOTHILL_VERSION_PATCH;
  });
}

const char* aclGetRecentErrMsg() { return RecentErrorMessage(); }

void aclAppLog(aclLogLevel logLevel, const char* func, const char* file, uint32_t line,
               const char* fmt, ...) {
  const char* least = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
  const int level = std::clamp<int>(logLevel, ACL_DEBUG, ACL_ERROR);
  const bool is_set = least != nullptr && *least >= '0' && *least <= '4';
  if (fmt == nullptr || level < (is_set ? *least - '0' : ACL_ERROR)) return;
  char text[1024];
  va_list arguments;
  va_start(arguments, fmt);
  std::vsnprintf(text, sizeof text, fmt, arguments);
  va_end(arguments);
  const char* const names[] = {"debug", "info", "warning", "error"};
  std::fprintf(stderr, "%s:%u: %s: %s: %s\n", file == nullptr ? "" : file, line, names[level],
               func == nullptr ? "" : func, text);
}

const char* aclrtGetSocName() {
  return GuardCreate(__func__, [] { return CurrentSettings().soc->name.data(); });
}

int64_t rtGetSocVersion(char* version, uint32_t maxLength) {
  return Guard(__func__, [&] {
    const std::string_view name = CurrentSettings().soc->name;
    if (maxLength <= name.size())
      Fail(ACL_ERROR_INVALID_PARAM, "maxLength is {}; {} needs more", maxLength, name);
    std::copy_n(name.data(), name.size() + 1, NotNull(version, "version"));
  });
}

float aclFloat16ToFloat(aclFloat16 value) { return HalfToFloat(value); }

aclFloat16 aclFloatToFloat16(float value) { return FloatToHalf(value); }

size_t aclDataTypeSize(aclDataType dataType) { return static_cast<size_t>(SizeOf(dataType)); }
