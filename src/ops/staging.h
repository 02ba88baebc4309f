// For kernels that need contiguous memory: a strided tensor gets a stand-in in the workspace.
#pragma once

#include <span>
#include <vector>

#include "ops/operator.h"

namespace foothill {

uint64_t StagingBytes(const Arguments& arguments);

class Staging {
 public:
  // The workspace has at least StagingBytes(arguments) bytes.
  Staging(const Arguments& arguments, uint8_t* workspace)
      : arguments_(arguments), free_(workspace) {}

  // Each takes a tensor's position, at most once, and gives its bytes in row-major order.
  std::span<const uint8_t> Read(size_t index);
  std::span<uint8_t> Overwrite(size_t index);
  std::span<uint8_t> Modify(size_t index);

  // Copies what Overwrite and Modify gave out to the real tensors.
  void WriteBack() const;

 private:
  std::span<uint8_t> Stage(size_t index, bool read, bool write);

  struct Written {
    TensorView stand_in;
    TensorView real;
  };

  const Arguments& arguments_;
  uint8_t* free_;
  std::vector<Written> written_;
};

}  // namespace foothill
