// Checks of a first phase's arguments. One that fails leaves a message, and runs `leave`.
#pragma once

#include <functional>

#include "opdev/data_type_utils.h"
#include "opdev/op_log.h"
#include "opdev/shape_utils.h"

#define FOOTHILL_REQUIRE(condition, leave, ...) \
  OP_CHECK(condition, OP_LOGE(ACLNN_ERR_PARAM_INVALID, __VA_ARGS__), leave)
#define FOOTHILL_TEXT(value) ::op::ToString(value).GetString()

#define OP_CHECK_NULL(pointer, leave) \
  FOOTHILL_REQUIRE((pointer) != nullptr, leave, "%s is null", #pointer)

#define OP_CHECK_COMM_INPUT(workspace_size, executor)            \
  OP_CHECK_NULL(workspace_size, return ACLNN_ERR_PARAM_NULLPTR); \
  OP_CHECK_NULL(executor, return ACLNN_ERR_PARAM_NULLPTR)

#define OP_CHECK_DTYPE_NOT_SUPPORT(tensor, dtypes, leave)                   \
  FOOTHILL_REQUIRE(::op::CheckType((tensor)->GetDataType(), dtypes), leave, \
                   "%s has dtype %s; it must be one of %s", #tensor,        \
                   FOOTHILL_TEXT((tensor)->GetDataType()), FOOTHILL_TEXT(dtypes))

#define OP_CHECK_DTYPE_NOT_MATCH(tensor, dtype, leave)                                          \
  FOOTHILL_REQUIRE((tensor)->GetDataType() == (dtype), leave, "%s has dtype %s; it must be %s", \
                   #tensor, FOOTHILL_TEXT((tensor)->GetDataType()), FOOTHILL_TEXT(dtype))

#define OP_CHECK_DTYPE_NOT_SAME(tensor, other, leave) \
  OP_CHECK_DTYPE_NOT_MATCH(other, (tensor)->GetDataType(), leave)

#define OP_CHECK_RESULT_DTYPE_CAST_FAILED(from, to, leave)                                      \
  FOOTHILL_REQUIRE(::op::CanCast(from, to), leave, "a result of dtype %s cannot be cast to %s", \
                   FOOTHILL_TEXT(from), FOOTHILL_TEXT(to))

#define OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(tensor, shape, leave)                        \
  FOOTHILL_REQUIRE((tensor)->GetViewShape() == (shape), leave, "%s has shape %s; it must be %s", \
                   #tensor, FOOTHILL_TEXT((tensor)->GetViewShape()), FOOTHILL_TEXT(shape))

#define OP_CHECK_SHAPE_NOT_EQUAL(tensor, other, leave) \
  OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(other, (tensor)->GetViewShape(), leave)

#define OP_CHECK_BROADCAST_AND_INFER_SHAPE(tensor, other, shape, leave)                           \
  FOOTHILL_REQUIRE(                                                                               \
      ::op::BroadcastInferShape((tensor)->GetViewShape(), (other)->GetViewShape(), shape), leave, \
      "%s has shape %s and %s has shape %s, which do not broadcast", #tensor,                     \
      FOOTHILL_TEXT((tensor)->GetViewShape()), #other, FOOTHILL_TEXT((other)->GetViewShape()))

#define FOOTHILL_REQUIRE_RANK(tensor, Relation, words, rank, leave)                            \
  FOOTHILL_REQUIRE(std::Relation<size_t>()((tensor)->GetViewShape().GetDimNum(), rank), leave, \
                   "%s has %zu dimensions; it must have " words "%zu", #tensor,                \
                   (tensor)->GetViewShape().GetDimNum(), static_cast<size_t>(rank))

#define OP_CHECK_MAX_DIM(tensor, rank, leave) \
  FOOTHILL_REQUIRE_RANK(tensor, less_equal, "at most ", rank, leave)
#define OP_CHECK_MIN_DIM(tensor, rank, leave) \
  FOOTHILL_REQUIRE_RANK(tensor, greater_equal, "at least ", rank, leave)
#define OP_CHECK_WRONG_DIMENSION(tensor, rank, leave) \
  FOOTHILL_REQUIRE_RANK(tensor, equal_to, "", rank, leave)
