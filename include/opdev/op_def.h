// OP_TYPE_REGISTER, which lets a file launch an operator that OP_ADD has registered.
#pragma once

#include "opdev/common_types.h"

// It is weak, so that a library built with --only can leave the operator out.
#define OP_TYPE_REGISTER(Type) \
  extern "C" __attribute__((weak)) const ::foothill::isa::BuiltOperator foothill_operator_##Type
