// How to code each byte plane, judged from a sample. Integers only, so every machine decides alike.
#pragma once

#include <array>

#include "codec/byte_planes.h"
#include "codec/table.h"

namespace foothill::archive {

struct PlanePlan {
  codec::Table table;
  bool may_be_constant = false;

  bool IsRaw() const { return table.mode == codec::Mode::kRaw && !may_be_constant; }
};

using PlanePlans = std::array<PlanePlan, codec::kMostPlanes>;

PlanePlans PlanPlanes(codec::ElementLayout layout, const uint8_t* elements, size_t count);

}  // namespace foothill::archive
