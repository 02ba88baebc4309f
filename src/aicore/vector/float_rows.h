// Rows of floats in the UB, for the instructions that work on many elements together.
#pragma once

#include <span>
#include <vector>

#include "aicore/core.h"

namespace foothill::aicore {

struct FloatRow {
  std::vector<float> values;
  ByteRange place;
};

// Integers are refused as something that Foothill lacks, not as a fault of the kernel.
void RequireFloats(isa::Element element);

// Checks a matrix, as an operand that is about to be read. Returns false if it has no rows.
bool UseMatrix(Core& core, const isa::Matrix& matrix);
void AnnounceWork(Core& core, const isa::Matrix& matrix);

// `first` counts elements. All that is written depends on all of the sources.
FloatRow ReadFloats(Core& core, const isa::Local& tensor, int64_t first, int64_t count);
void WriteFloats(Core& core, const isa::Local& tensor, int64_t first, std::span<const float> values,
                 std::span<const ByteRange> sources);

// Rounds each value to the nearest one that the element type has.
void RoundTo(isa::Element element, std::span<float> values);

// Adds neighbours, rounding to the element type, until each `width` values have become one.
void SumPairwise(std::vector<float>& values, int64_t width, isa::Element element);

}  // namespace foothill::aicore
