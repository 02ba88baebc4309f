// The kinds of step that a plan can have. Only these have kernels.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "aclnn/acl_meta.h"
#include "base/tensor_view.h"
#include "plan/map_function.h"

namespace foothill {

// Applies a function to each element. The operands are its inputs, and then its output.
struct MapStep {
  const MapFunction* function = nullptr;
  aclDataType dtype = ACL_FLOAT;  // that the function works in; other operands are converted
  std::array<long double, kMaxScalars> scalars{};

  // Returns the scalars as the functor's constructor takes them.
  Constants ToConstants() const;
};

// The primitives from here to Solve take any strides, and convert between float dtypes as they go.
// An optional operand that is left out is an empty tensor.

// out = left right + bias, summed in fp32. The operands are (..., M, K), (..., K, N), and twice
// (..., M, N), with the same leading dimensions. K is at least 1.
struct GemmStep {
  enum Position : size_t { kLeft, kRight, kBias, kOut };
};

// The same in two dimensions, where right is (weight + offset) * scale. Each row of the scales and
// offsets serves `group` rows of the weights.
struct QuantizedGemmStep {
  enum Position : size_t { kLeft, kWeight, kScale, kOffset, kBias, kOut };

  int64_t group = 1;
  // The weights are int8, or int4. Their operand is then the bytes that they span, and these place
  // them there, in units of 4 bits.
  bool is_int4 = false;
  int64_t first = 0;
  int64_t row_stride = 0;
  int64_t column_stride = 0;
};

// out = softmax(scale * query key^T + bias) value. The operands are (B, heads, S, D), (B, kv heads,
// T, D) and (B, kv heads, T, E); a bias and a mask of (B, heads, S, T); and (B, heads, S, E) and
// (B, heads, S). A query that sees no key gives zeros.
struct AttentionStep {
  enum Position : size_t { kQuery, kKey, kValue, kBias, kMask, kOut, kLogSumExp };

  float scale = 1;
  // Query i sees key j only if j - i is in this range, and the mask is 0 there.
  int64_t least_distance = -kMaxViewSize;
  int64_t most_distance = kMaxViewSize;
};

// In the next five, the first `outer_rank` dimensions are shared by all operands, and the rest make
// a line. Without that member, a line is the last dimension.
struct NormalizeStep {
  enum class Kind : uint8_t { kSoftmax, kLogSoftmax, kRms, kLayer };
  // An element of a weight or a bias may serve several of a line, which follow each other.
  enum Position : size_t { kInput, kWeight, kBias, kOut, kMean, kReciprocalDeviation };

  Kind kind = Kind::kSoftmax;
  size_t outer_rank = 0;
  double epsilon = 0;
};

// Turns each line of the first operand, which is not empty, into an element of the second.
struct ReduceStep {
  enum class Kind : uint8_t {
    kSum,
    kSumOfSquares,
    kSumOfMagnitudes,
    kProduct,
    kMax,
    kMin,
    kPlaceOfMax,
    kPlaceOfMin
  };

  bool FindsPlaces() const { return kind >= Kind::kPlaceOfMax; }

  Kind kind = Kind::kSum;
  aclDataType dtype = ACL_FLOAT;  // that it works in: fp32, fp64 or int64
};

// Writes the running sums of the first operand into the second.
struct ScanStep {
  aclDataType dtype = ACL_FLOAT;  // that it works in: fp32, fp64 or int64
};

// Writes the positions that would sort each line. It is stable, and a NaN is the greatest.
struct SortStep {
  bool is_descending = false;
};

// out = x * cos + turn(x) * sin, where turn makes each pair (a, b) into (-b, a).
struct RotateStep {
  // The pairs are the two halves of a line, or neighbours.
  enum class Pairs : uint8_t { kHalves, kNeighbours };
  enum Position : size_t { kInput, kCos, kSin, kOut };

  Pairs pairs = Pairs::kHalves;
};

// Solves a x = b for a lower triangular a. A line is a matrix, in the last two dimensions.
struct SolveStep {
  enum Position : size_t { kB, kA, kX };

  bool has_unit_diagonal = false;
};

// Moves elements of one dtype between a table and a list of picks. The list has the table's shape,
// with `index_rank` dimensions in place of `dim`. The index has the list's shape, and is int32 or
// int64. A scatter goes through the index in order, so the last of equal indices wins.
struct IndexStep {
  enum class Kind : uint8_t { kGather, kScatter, kScatterAdd, kScatterMultiply };
  enum Position : size_t { kTable, kIndex, kList };

  Kind kind = Kind::kGather;
  size_t dim = 0;
  size_t index_rank = 1;
};

// Packs what a row of bools selects at the front of the output: elements of a second row, or, if
// that is absent, their coordinates in a tensor of this shape.
struct SelectStep {
  enum Position : size_t { kMask, kValues, kOut };

  std::vector<int64_t> shape{};
  const aclTensor* resized = nullptr;  // Its first length becomes the number that were selected.
  // Out is then a single row, which gets all the first coordinates, then all the second, and so on.
  bool is_by_dimension = false;
};

// Fills a row with numbers that depend only on the seed, the offset and their places.
struct RandomStep {
  enum class Kind : uint8_t { kUniform, kNormal, kInteger, kBits };

  Kind kind = Kind::kUniform;
  uint64_t seed = 0;
  uint64_t offset = 0;
  // These are the bounds; or the mean and the deviation; or the chance that a bit is 0.
  long double first = 0;
  long double second = 1;
};

// Runs a family's own plain loop on dense operands, once for each part. ops/routine.h makes these.
struct RoutineStep {
  int64_t parts = 1;
  std::function<void(std::span<const TensorView> operands, int64_t part)> run;
};

struct HansEncodeStep {
  enum Position : size_t { kInput, kPdf, kMantissa, kFixed, kVar };

  bool statistic = false;
  bool reshuff = false;
};

struct HansDecodeStep {
  enum Position : size_t { kMantissa, kFixed, kVar, kPdf, kOut };

  bool reshuff = false;
};

// Runs an Ascend C kernel on the virtual core. plan/kernel_step.h makes such steps.
struct TiledKernel;
struct KernelStep {
  std::shared_ptr<const TiledKernel> kernel;
};

using Primitive =
    std::variant<MapStep, GemmStep, QuantizedGemmStep, AttentionStep, NormalizeStep, ReduceStep,
                 ScanStep, SortStep, RotateStep, SolveStep, IndexStep, SelectStep, RandomStep,
                 RoutineStep, HansEncodeStep, HansDecodeStep, KernelStep>;

template <class... Steps>
bool IsAnyOf(const Primitive& primitive) {
  return (std::holds_alternative<Steps>(primitive) || ...);
}

// Whether the primitive's kernels take any strides. Those of the others need contiguous operands.
inline bool TakesStrides(const Primitive& primitive) {
  return !IsAnyOf<RoutineStep, HansEncodeStep, HansDecodeStep, KernelStep>(primitive);
}

// Whether an output may be an input, element for element. Otherwise such an input is copied first.
inline bool WorksInPlace(const Primitive& primitive) {
  return IsAnyOf<NormalizeStep, ScanStep, RotateStep>(primitive);
}

}  // namespace foothill
