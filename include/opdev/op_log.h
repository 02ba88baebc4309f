// Messages and checks of hand-written aclnn functions. The caller reads an error's message with
// aclGetRecentErrMsg. Messages of the other levels are dropped.
#pragma once

#include <cstdio>

#include "opdev/library.h"

#define OP_LOGE(status, ...) \
  ((void)(status), ::foothill::isa::op_api::LogError(__func__, __VA_ARGS__))
#define OP_LOGD(...) ((void)sizeof(std::printf(__VA_ARGS__)))
#define OP_LOGI(...) OP_LOGD(__VA_ARGS__)
#define OP_LOGW(...) OP_LOGD(__VA_ARGS__)

#define OP_CHECK(condition, log, leave) \
  do {                                  \
    if (!(condition)) {                 \
      log;                              \
      leave;                            \
    }                                   \
  } while (false)

#define CHECK_COND(condition, status, ...) \
  OP_CHECK(condition, OP_LOGE(status, __VA_ARGS__), return status)

// It leaves the message of whatever failed in the condition.
#define CHECK_RET(condition, status) \
  OP_CHECK(condition, ::foothill::isa::op_api::NoteFailedCheck(__func__, #condition), return status)
