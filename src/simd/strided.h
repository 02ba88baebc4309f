// The one loop over strided tensors. Kernels see only contiguous runs.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/tensor_view.h"
#include "simd/stores.h"

namespace foothill {

inline constexpr size_t kMaxInputs = 3;

inline constexpr size_t kMostBatchBytes = 256;

// Makes a run into several of the same length, which is a multiple of kMostBatchBytes. It spares a
// broadcast the cost of a call for each row.
struct RunRows {
  int64_t count = 1;
  int64_t element_bytes = 0;
  int64_t out_step = 0;  // in bytes, from one row to the next
  std::array<int64_t, kMaxInputs> in_steps{};
  std::array<bool, kMaxInputs> repeats{};  // whether an input has one element for all of a row
};

// `count` consecutive elements of each operand, at any alignment. `out` may be one of the inputs.
struct Run {
  std::array<const uint8_t*, kMaxInputs> in{};
  uint8_t* out = nullptr;
  size_t count = 0;
  Stores stores = Stores::kCached;
  const RunRows* rows = nullptr;  // only for a kernel that takes them
};

struct RunKernel {
  void (*function)(const Run& run, const void* context) = nullptr;
  const void* context = nullptr;
  bool takes_rows = false;
};

// Covers every element once, in any order and on any threads. The views share one shape, with
// elements of 1, 2, 4 or 8 bytes, and `out` does not overlap itself. The result is as if all input
// were read first; only an input that partly overlaps `out` costs a copy.
void ForEachRun(std::span<const TensorView> inputs, const TensorView& out, RunKernel kernel);

// Between views of one shape and element size.
void CopyElements(const TensorView& from, const TensorView& to);

}  // namespace foothill
