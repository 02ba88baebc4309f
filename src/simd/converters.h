// Runs of one dtype to runs of another, by the rules that docs/operators.md gives for Cast.
#pragma once

#include "simd/strided.h"

namespace foothill {

// It needs no context.
using Converter = void (*)(const Run& run, const void* context);

// For two of kNumberDtypes. Null if they are the same.
Converter ConverterFor(aclDataType from, aclDataType to);

Converter CopierFor(int64_t element_bytes);

inline constexpr int64_t kTransposedSide = 16;

// From whole columns to whole rows, each a multiple of kTransposedSide long. The steps are in
// bytes.
void Transpose(int64_t element_bytes, const uint8_t* from, int64_t column_step, uint8_t* to,
               int64_t row_step, int64_t rows, int64_t columns);

// From packed rows of whole cache lines, with streaming stores.
void StreamRows(const uint8_t* from, int64_t row_bytes, uint8_t* to, int64_t row_step,
                int64_t rows);

}  // namespace foothill
