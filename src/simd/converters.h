// Runs of one dtype to runs of another, by the rules that docs/operators.md gives for Cast.
#pragma once

#include "simd/strided.h"

namespace foothill {

// It needs no context.
using Converter = void (*)(const Run& run, const void* context);

// For two of kNumberDtypes. Null if they are the same.
Converter ConverterFor(aclDataType from, aclDataType to);

Converter CopierFor(int64_t element_bytes);

}  // namespace foothill
