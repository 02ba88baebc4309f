// The parts of Ascend C that Foothill leaves out, so that using one says so.
#pragma once

#define FOOTHILL_PRAGMA(text) _Pragma(#text)
#define FOOTHILL_UNSUPPORTED(message) FOOTHILL_PRAGMA(GCC error message)

// NOLINTBEGIN(bugprone-reserved-identifier)
#define MicroAPI FOOTHILL_UNSUPPORTED("Foothill does not support MicroAPI") MicroAPI
#define __VEC_SCOPE__ FOOTHILL_UNSUPPORTED("Foothill does not support MicroAPI")
#define __simd_vf__ FOOTHILL_UNSUPPORTED("Foothill does not support MicroAPI")
#define Simt FOOTHILL_UNSUPPORTED("Foothill does not support Simt") Simt
#define __simt_vf__ FOOTHILL_UNSUPPORTED("Foothill does not support Simt")
#define __simt_callee__ FOOTHILL_UNSUPPORTED("Foothill does not support Simt")
// NOLINTEND(bugprone-reserved-identifier)
