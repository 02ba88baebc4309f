// The HANS stream of a whole tensor, as docs/hans-format.md specifies it.
#pragma once

#include <cstdint>
#include <span>

#include "codec/hans_layout.h"

namespace foothill::codec {

// `count` is a multiple of 64 from 32768 up, and element_bytes is 2 or 4. `mantissa` has
// count * (element_bytes - 1) bytes, and `fixed` at least 512. No output overlaps another buffer.
struct HansEncoding {
  const uint8_t* elements = nullptr;
  int64_t count = 0;
  size_t element_bytes = 0;
  int cores = 0;
  bool reshuff = false;
  uint8_t* mantissa = nullptr;
  std::span<uint8_t> fixed;  // with `var`, or alone if reshuff is set, at least HansBound bytes
  std::span<uint8_t> var;
};

struct HansDecoding {
  uint8_t* elements = nullptr;
  int64_t count = 0;
  size_t element_bytes = 0;
  bool reshuff = false;
  const uint8_t* mantissa = nullptr;
  std::span<const uint8_t> fixed;
  std::span<const uint8_t> var;
};

// Lossless with any pdf.
void HansEncode(const HansEncoding& job, const Pdf& pdf);

// Throws an Error that says why, unless the header suits the job. It reads none of the job's
// buffers.
void CheckHansHeader(const HansHeader& header, const HansDecoding& job, Checksum pdf_checksum);

// Safe on any content of `fixed`, `var` and `pdf`. Throws an Error that says what is wrong.
void HansDecode(const HansDecoding& job, const Pdf& pdf);

}  // namespace foothill::codec
