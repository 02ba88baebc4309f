// Any bytes come back, within the bound; and the tensors that are found in them lie within them.
#include <algorithm>
#include <cstdlib>
#include <vector>

#include "foothill/archive.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace archive = foothill::archive;
  std::vector<uint8_t> packed(archive::CompressBound(size));
  packed.resize(archive::Compress(data, size, packed.data(), packed.size()));
  std::vector<uint8_t> restored(size);
  if (archive::Decompress(packed.data(), packed.size(), restored.data(), size) != size ||
      !std::equal(data, data + size, restored.begin()))
    std::abort();
  archive::Reader reader(packed.data(), packed.size());
  for (const archive::Tensor& tensor : reader.tensors()) {
    if (tensor.offset > size || tensor.bytes > size - tensor.offset ||
        reader.Examine(tensor).stored_bytes > packed.size())
      std::abort();
  }
  return 0;
}
