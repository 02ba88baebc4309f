// Runs the host side of an operator that OP_ADD registered: its inference and its tiling function.
// With the result, a test can check the arithmetic or launch the kernel. C++17.
#ifndef FOOTHILL_FOOTHILL_TILING_H_
#define FOOTHILL_FOOTHILL_TILING_H_

#include <cstdint>
#include <vector>

#include "ascendc/exe_graph/runtime/runtime_attrs.h"
#include "ascendc/graph/types.h"

namespace foothill {

struct TensorSpec {
  ge::DataType dtype = ge::DT_UNDEFINED;  // so `{}` is an optional input that is absent
  std::vector<int64_t> shape;
};

struct Attribute {
  const char* name;
  AttributeValue value;
};

struct Tiling {
  std::vector<TensorSpec> outputs;
  uint32_t blocks = 0;
  uint64_t key = 0;
  std::vector<uint8_t> data;
  uint64_t workspace_bytes = 0;
};

// Throws std::runtime_error if the definition refuses the operands, or one of its functions fails.
// Of two operators with one name, the later to be registered counts.
__attribute__((visibility("default"))) Tiling Tile(const char* type,
                                                   const std::vector<TensorSpec>& inputs,
                                                   const std::vector<Attribute>& attributes = {});

}  // namespace foothill

#endif  // FOOTHILL_FOOTHILL_TILING_H_
