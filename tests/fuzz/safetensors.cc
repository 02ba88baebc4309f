// Any bytes give either an Error, or tensors of whole elements that lie within them.
#include "archive/safetensors.h"

#include <cstdlib>

#include "base/dtype.h"
#include "base/error.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    for (const foothill::StoredTensor& tensor : foothill::ParseSafetensors({data, size})) {
      const int64_t element = std::max<int64_t>(foothill::SizeOf(tensor.dtype), 1);
      const bool inside =
          tensor.bytes.data() >= data && tensor.bytes.data() + tensor.bytes.size() <= data + size;
      if (!inside || std::ssize(tensor.bytes) % element != 0) std::abort();
    }
  } catch (const foothill::Error&) {
    return 0;
  }
  return 0;
}
