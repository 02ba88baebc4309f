// The search behind MatmulApiTiling. Kernels lean on what Ascend's search returns: many have no
// code for tails, and some assume that every core has work. So this one prefers even splits.
#include "ascendc/tiling/matmul_tiling.h"

#include <algorithm>
#include <tuple>

#include "base/bytes.h"

namespace foothill::isa {
namespace {

using matmul_tiling::DataType;

struct Split {
  int64_t rows;  // for each core
  int64_t columns;
  int64_t cores;
};

int64_t BitsOfInput(DataType type) {
  if (type == DataType::DT_FLOAT || type == DataType::DT_INT32) return 32;
  if (type == DataType::DT_INT8 || type == DataType::DT_UINT8) return 8;
  return type == DataType::DT_INT4 ? 4 : 16;
}

class MatmulSearch {
 public:
  explicit MatmulSearch(const MatmulWishes& wishes)
      : wishes_(wishes),
        bits_(BitsOfInput(wishes.input)),
        side_(std::max<int64_t>(16, 256 / bits_)) {
    for (size_t i = 0; i < 3; ++i) {
      if (wishes_.shape[i] < 0) wishes_.shape[i] = wishes_.pitches[i];
      if (wishes_.pitches[i] < 0) wishes_.pitches[i] = wishes_.shape[i];
    }
    if (wishes_.pitches[3] < 0) wishes_.pitches[3] = wishes_.shape[2];
    if (wishes_.cores < 0) wishes_.cores = static_cast<int32_t>(wishes_.platform.vector_cores);
    const auto at_most = [](int64_t& wish, uint64_t bytes) {
      wish = std::min(wish <= 0 ? INT64_MAX : wish, static_cast<int64_t>(bytes));
    };
    at_most(wishes_.l1_bytes, wishes_.platform.l1_bytes);
    at_most(wishes_.l0c_bytes, wishes_.platform.l0c_bytes);
  }

  const char* Run(TCubeTiling& tiling) const {
    for (const int64_t size :
         {wishes_.shape[0], wishes_.shape[1], wishes_.shape[2], wishes_.pitches[0],
          wishes_.pitches[1], wishes_.pitches[2], wishes_.pitches[3]}) {
      if (size < 1 || size > INT32_MAX)
        return "SetShape and SetOrgShape need sizes from 1 to 2147483647";
    }
    if (wishes_.cores < 1 || wishes_.cores > 65535) return "SetDim needs from 1 to 65535 cores";
    for (const int64_t size : wishes_.base) {
      if (size > 0 && (size % 8 != 0 || size > 4095))
        return "SetFixSplit needs multiples of 16, below 4096";
    }
    const Split split = BestSplit();
    if (split.cores == 0) return "the sizes of SetSingleShape need more cores than SetDim gives";
    tiling = {};
    const auto set = [](int32_t& field, int64_t value) { field = static_cast<int32_t>(value); };
    set(tiling.usedCoreNum, split.cores);
    set(tiling.M, wishes_.pitches[0]);
    set(tiling.N, wishes_.pitches[1]);
    set(tiling.Ka, wishes_.pitches[2]);
    set(tiling.Kb, wishes_.pitches[3]);
    set(tiling.singleCoreM, split.rows);
    set(tiling.singleCoreN, split.columns);
    set(tiling.singleCoreK, wishes_.single[2] > 0 ? wishes_.single[2] : wishes_.shape[2]);
    tiling.isBias = wishes_.has_bias ? 1 : 0;
    tiling.iterateOrder = wishes_.goes_along_n ? 1 : 0;
    tiling.stepM = tiling.stepN = tiling.batchM = tiling.batchN = tiling.singleBatchM =
        tiling.singleBatchN = 1;
    return ChooseBases(tiling) && ChooseDepths(tiling)
               ? nullptr
               : "the base tiles do not fit in L0A, L0B, L0C and L1; lower those of SetFixSplit";
  }

 private:
  int64_t Bytes(int64_t count) const { return count * bits_ / 8; }

  int64_t ShareOf(size_t axis, int64_t parts) const {
    const int64_t size = wishes_.shape[axis];
    if (wishes_.single[axis] > 0) return wishes_.single[axis];
    const int64_t unit = wishes_.base[axis] > 0 ? wishes_.base[axis] : axis == 0 ? 16 : side_;
    return std::min(size, RoundUp(DivideUp(size, parts), unit));
  }

  // A ragged split counts as twice the work, and so does an odd number of cores out of an even one.
  Split BestSplit() const {
    const int64_t m = wishes_.shape[0];
    const int64_t n = wishes_.shape[1];
    Split best{0, 0, 0};
    std::tuple<double, int64_t> least(1e30, 0);
    for (int64_t down = 1; down <= wishes_.cores; ++down) {
      for (int64_t across = 1; down * across <= wishes_.cores; ++across) {
        Split split{ShareOf(0, down), ShareOf(1, across), 0};
        split.cores = DivideUp(m, split.rows) * DivideUp(n, split.columns);
        const bool is_ragged = m % split.rows != 0 || n % split.columns != 0;
        const bool leaves_half_a_block = split.cores % 2 != 0 && wishes_.cores % 2 == 0;
        const std::tuple cost(static_cast<double>(split.rows * split.columns) *
                                  (is_ragged ? 2 : 1) * (leaves_half_a_block ? 2 : 1),
                              split.rows + split.columns);
        if (split.cores <= wishes_.cores && cost < least)
          std::tie(least, best) = std::pair(cost, split);
      }
    }
    return best;
  }

  // Returns a size that divides the whole, unless that would be tiny and the result goes to GM.
  int64_t BaseOf(int64_t whole, int64_t unit, int64_t most) const {
    most = std::min(most / unit * unit, RoundUp(whole, unit));
    for (int64_t size = most; size >= (wishes_.result_is_local ? unit : 64); size -= unit) {
      if (RoundUp(whole, unit) % size == 0) return size;
    }
    return most;
  }

  bool ChooseBases(TCubeTiling& tiling) const {
    const auto l0 = static_cast<int64_t>(wishes_.platform.l0_input_bytes);
    // Kernels size a buffer in the UB by a base tile, so a larger L0C goes to a second tile.
    const int64_t results = std::min<int64_t>(wishes_.l0c_bytes, 128 << 10) / 4;
    int64_t m = wishes_.base[0];
    int64_t n = wishes_.base[1];
    int64_t k = wishes_.base[2];
    const int64_t most_lines = l0 / Bytes(k > 0 ? k : side_);
    if (m <= 0)
      m = BaseOf(tiling.singleCoreM, 16,
                 std::min<int64_t>({128, most_lines, results / std::max(n, side_)}));
    if (m <= 0) return false;
    if (n <= 0)
      n = BaseOf(tiling.singleCoreN, side_, std::min<int64_t>({256, most_lines, results / m}));
    if (k <= 0) {
      const int64_t most = std::max(side_, l0 / 2 / Bytes(std::max(m, n)) / side_ * side_);
      k = std::min({most, RoundUp<int64_t>(tiling.singleCoreK, side_), 16 * side_});
    }
    const auto copies = [](int64_t capacity, int64_t bytes) {
      return static_cast<int32_t>(std::min<int64_t>(capacity / bytes, 2));
    };
    if (n <= 0) return false;
    tiling.baseM = static_cast<int32_t>(m);
    tiling.baseN = static_cast<int32_t>(n);
    tiling.baseK = static_cast<int32_t>(k);
    tiling.dbL0A = copies(l0, Bytes(m * k));
    tiling.dbL0B = copies(l0, Bytes(n * k));
    tiling.dbL0C = copies(wishes_.l0c_bytes, 4 * m * n);
    return tiling.dbL0A > 0 && tiling.dbL0B > 0 && tiling.dbL0C > 0;
  }

  // Each operand gets half of L1. That holds all of K if it can, and else two chunks.
  bool ChooseDepths(TCubeTiling& tiling) const {
    const int64_t room = (wishes_.l1_bytes - (wishes_.has_bias ? 4 * tiling.baseN : 0)) / 2;
    const int64_t tiles = DivideUp(tiling.singleCoreK, tiling.baseK);
    const auto choose = [&](int64_t lines, int32_t& step, int32_t& depth) {
      const int64_t fits = std::min<int64_t>(room / Bytes(lines * tiling.baseK), 64);
      step = static_cast<int32_t>(tiles <= fits ? tiles : std::clamp<int64_t>(fits / 2, 1, 4));
      depth = step * (int64_t{2} * step <= fits ? 2 : 1);
      return fits > 0;
    };
    return choose(tiling.baseM, tiling.stepKa, tiling.depthA1) &&
           choose(tiling.baseN, tiling.stepKb, tiling.depthB1);
  }

  MatmulWishes wishes_;
  int64_t bits_;
  int64_t side_;  // of a square that can be turned
};

}  // namespace

const char* PlanMatmul(const MatmulWishes& wishes, TCubeTiling& tiling) {
  MatmulWishes completed = wishes;
  if (wishes.platform.l1_bytes == 0) {
    const platform_ascendc::PlatformAscendC* platform = FindPlatform(nullptr);
    if (platform == nullptr) return "FOOTHILL_SOC names no product";
    completed.platform = platform->FoothillFacts();
  }
  return MatmulSearch(completed).Run(tiling);
}

}  // namespace foothill::isa
