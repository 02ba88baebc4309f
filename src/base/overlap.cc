#include "base/overlap.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "base/bytes.h"

namespace foothill {
namespace {

// Decides whether a sum of terms stride * k, each with its k in [0, most], can equal a target.
class BoundedSum {
 public:
  void AddTerm(int64_t stride, int64_t most) {
    if (stride == 0 || most == 0) return;
    size_t at = 0;
    while (at < size_ && terms_[at].stride > stride) ++at;
    if (at < size_ && terms_[at].stride == stride) {
      terms_[at].most += most;
      return;
    }
    for (size_t i = size_++; i > at; --i) terms_[i] = terms_[i - 1];
    terms_[at] = {stride, most};
  }

  bool MayEqual(int64_t target) {
    for (size_t i = size_; i-- > 0;) {
      terms_[i].reach = terms_[i + 1].reach + terms_[i].stride * terms_[i].most;
      terms_[i].divisor = std::gcd(terms_[i + 1].divisor, terms_[i].stride);
    }
    steps_left_ = kSearchSteps;
    return Search(0, target);
  }

 private:
  static constexpr int64_t kSearchSteps = 1 << 22;

  struct Term {
    int64_t stride = 0;
    int64_t most = 0;
    int64_t reach = 0;    // the greatest sum of this term and the later ones
    int64_t divisor = 0;  // of every such sum
  };

  bool Search(size_t i, int64_t target) {
    if (target == 0) return true;
    const Term& term = terms_[i];
    if (target < 0 || target > term.reach || target % term.divisor != 0) return false;
    const int64_t least = DivideUp(std::max<int64_t>(target - terms_[i + 1].reach, 0), term.stride);
    for (int64_t k = std::min(term.most, target / term.stride); k >= least; --k) {
      if (--steps_left_ < 0 || Search(i + 1, target - k * term.stride)) return true;
    }
    return false;
  }

  std::array<Term, 2 * kMaxRank + 2> terms_{};  // by falling stride, then an empty one
  size_t size_ = 0;
  int64_t steps_left_ = 0;
};

}  // namespace

bool OverlapsItself(const TensorView& view) {
  if (view.IsContiguous()) return false;
  // Two indices that collide first differ in some dimension: by at least 1 there, without loss of
  // generality, and by anything in the later ones.
  for (size_t first = 0; first < view.rank; ++first) {
    if (view.dims[first] == 1) continue;
    BoundedSum sum;
    int64_t target = -std::abs(view.strides[first]);
    sum.AddTerm(-target, view.dims[first] - 2);
    for (size_t i = first + 1; i < view.rank; ++i) {
      if (view.dims[i] == 1) continue;
      sum.AddTerm(std::abs(view.strides[i]), 2 * (view.dims[i] - 1));
      target += std::abs(view.strides[i]) * (view.dims[i] - 1);
    }
    if (sum.MayEqual(target)) return true;
  }
  return false;
}

bool Overlap(const TensorView& a, const TensorView& b) {
  if (a.storage == nullptr || b.storage == nullptr || a.Count() == 0 || b.Count() == 0)
    return false;
  const auto b_from_a = static_cast<int64_t>(AddressOf(b.storage) - AddressOf(a.storage));
  const ByteRange a_reach = a.Reach();
  const ByteRange b_reach = b.Reach();
  if (b_from_a >= a_reach.end - b_reach.begin || b_from_a <= a_reach.begin - b_reach.end)
    return false;

  // Steps up from a's lowest byte and steps down from b's highest must meet.
  const int64_t distance = b_from_a + b_reach.end - 1 - a_reach.begin;
  BoundedSum sum;
  for (const TensorView* view : {&a, &b}) {
    for (size_t i = 0; i < view->rank; ++i) {
      if (view->dims[i] == 1) continue;
      sum.AddTerm(std::abs(view->strides[i]) * view->element_bytes, view->dims[i] - 1);
    }
  }
  // The bytes within an element stay out of the sum, where their stride of 1 would defeat pruning.
  for (int64_t within = 0; within < a.element_bytes + b.element_bytes - 1; ++within) {
    if (sum.MayEqual(distance - within)) return true;
  }
  return false;
}

bool SameElements(const TensorView& a, const TensorView& b) {
  for (size_t i = 0; i < a.rank; ++i) {
    if (a.dims[i] != 1 && a.strides[i] != b.strides[i]) return false;
  }
  return a.data() == b.data() && a.element_bytes == b.element_bytes;
}

}  // namespace foothill
