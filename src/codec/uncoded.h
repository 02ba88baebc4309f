// The vector loops for raw and constant blocks.
#pragma once

#include "codec/streams.h"

namespace foothill::codec {

bool AllSymbolsEqual(const Source& source);

// Writes source.rest, and source.count bytes to `symbols`.
void SplitPlanes(const Source& source, uint8_t* symbols);

void MergePlanes(const uint8_t* symbols, const Destination& to);
void MergeConstant(uint8_t symbol, const Destination& to);

}  // namespace foothill::codec
