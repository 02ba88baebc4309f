#pragma once

#include <cstdint>

struct SquaresTiling {
  int32_t count;
};
