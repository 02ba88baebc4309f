// The parts of Ascend C that Foothill leaves out, so that using one says so.
#pragma once

#include "ascendc/kernel/tensor.h"

#define FOOTHILL_PRAGMA(text) _Pragma(#text)
#define FOOTHILL_UNSUPPORTED(message) FOOTHILL_PRAGMA(GCC error message)

// NOLINTBEGIN(bugprone-reserved-identifier)
#define MicroAPI FOOTHILL_UNSUPPORTED("Foothill does not support MicroAPI") MicroAPI
#define __VEC_SCOPE__ FOOTHILL_UNSUPPORTED("Foothill does not support MicroAPI")
#define __simd_vf__ FOOTHILL_UNSUPPORTED("Foothill does not support MicroAPI")
#define Simt FOOTHILL_UNSUPPORTED("Foothill does not support Simt") Simt
#define __simt_vf__ FOOTHILL_UNSUPPORTED("Foothill does not support Simt")
#define __simt_callee__ FOOTHILL_UNSUPPORTED("Foothill does not support Simt")
#define REGIST_MATMUL_OBJ(...) FOOTHILL_UNSUPPORTED("Foothill does not support Matmul")
// NOLINTEND(bugprone-reserved-identifier)

// These names are not macros, as kernels have classes and functions of their own with the same
// names.

enum class CubeFormat : uint8_t { ND, NZ };

namespace AscendC {

template <TPosition kPosition, CubeFormat kFormat, class T, auto... kOptions>
struct MatmulType {};

template <class A, class B, class C, class Bias = C, const auto&... kConfig>
class Matmul {
  static_assert(isa::kNever<A>, "Foothill does not support Matmul");
};

template <class... Args>
void Mmad(const Args&... /*args*/) {
  static_assert(isa::kNever<Args...>, "Foothill does not support the cube unit (Matmul)");
}

}  // namespace AscendC

namespace matmul {
using AscendC::Matmul;
using AscendC::MatmulType;
}  // namespace matmul
