// The macros that make an executor, and add a registered operator's kernel to it.
#pragma once

#include "opdev/op_dfx.h"
#include "opdev/op_executor.h"

#define CREATE_EXECUTOR() UniqueExecutor(__func__)

// Both give a status. They need OP_TYPE_REGISTER(Type), and a variable named `executor`.
#define ADD_TO_LAUNCHER_LIST_AICORE(Type, ...) \
  ::foothill::isa::op_api::AddKernel(executor, #Type, &foothill_operator_##Type, {__VA_ARGS__})
#define INFER_SHAPE(Type, ...) \
  ::foothill::isa::op_api::InferShapes(executor, #Type, &foothill_operator_##Type, {__VA_ARGS__})

#define OP_CHECK_ADD_TO_LAUNCHER_LIST_AICORE(has_failed, leave, ...) \
  OP_CHECK(!(has_failed), OP_LOGE(ACLNN_ERR_INNER, __VA_ARGS__), leave)
#define OP_CHECK_INFERSHAPE(has_failed, leave, ...) \
  OP_CHECK(!(has_failed), OP_LOGE(ACLNN_ERR_INNER, __VA_ARGS__), leave)
