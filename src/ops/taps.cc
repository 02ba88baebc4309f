#include "ops/taps.h"

#include <algorithm>

#include "ops/routine.h"

namespace foothill {
namespace {

// Each place has `width` elements side by side. The taps of one place follow each other.
template <class T>
void SumTaps(const Taps& taps, int64_t width, Given<T> in, Each<T> out) {
  constexpr int64_t kAtOnce = 64;
  for (auto first = taps.begin(), end = first; first != taps.end(); first = end) {
    while (end != taps.end() && end->to == first->to) ++end;
    if (width == 1) {
      double sum = 0;
      for (auto tap = first; tap != end; ++tap) sum += tap->weight * in[tap->from];
      out[first->to] = static_cast<T>(sum);
      continue;
    }
    for (int64_t start = 0; start < width; start += kAtOnce) {
      const int64_t count = std::min(kAtOnce, width - start);
      std::array<double, kAtOnce> sums{};
      for (auto tap = first; tap != end; ++tap) {
        for (int64_t i = 0; i < count; ++i)
          sums[i] += tap->weight * in[tap->from * width + start + i];
      }
      for (int64_t i = 0; i < count; ++i)
        out[first->to * width + start + i] = static_cast<T>(sums[i]);
    }
  }
}

}  // namespace

void AddEvenTaps(Taps& taps, int64_t to, int64_t begin, int64_t end, double weight) {
  for (int64_t from = begin; from < end; ++from) taps.push_back({to, from, weight});
}

void AddTapped(Plan& plan, Tensor in, std::vector<Taps> taps, bool is_gradient, const Tensor& out) {
  if (in.Count() == 0 || out.Count() == 0) return plan.Fill(out, 0);
  const size_t first = in.rank - taps.size();
  // The last dimension is not vectorised, so it is done while the tensor is small.
  const bool grows = out.Count() > in.Count();
  for (size_t turn = 0; turn < taps.size(); ++turn) {
    const size_t dim = grows ? in.rank - 1 - turn : first + turn;
    Taps& own = taps[dim - first];
    if (is_gradient) {
      for (Tap& tap : own) std::swap(tap.to, tap.from);
      std::ranges::stable_sort(own, {}, &Tap::to);
    }
    Shape shape(in.shape());
    shape[dim] = out.dims[dim];
    const Tensor next =
        turn + 1 == taps.size() ? out : plan.PrivateTemporary(SumDtypeFor(in.dtype), shape);
    const int64_t width = in.Count() / CountBefore(in, dim + 1);
    WithReal(in.dtype, [&]<class T>(T /*number*/) {
      AddRoutine(plan, CountBefore(in, dim), {Read(in), Write(next)},
                 [all = std::move(own), width](Given<T> from, Each<T> to) {
                   SumTaps(all, width, from, to);
                 });
    });
    in = next;
  }
}

void AddPicked(Plan& plan, Tensor in, const std::vector<Taps>& taps, const Tensor& out) {
  const size_t first = in.rank - taps.size();
  for (size_t dim = in.rank; dim-- > first;) {
    std::vector<int64_t> places;
    for (const Tap& tap : taps[dim - first]) places.push_back(tap.from);
    Shape shape(in.shape());
    shape[dim] = out.dims[dim];
    const Tensor next = dim == first ? out : plan.PrivateTemporary(in.dtype, shape);
    AddGather(plan, in, dim, plan.Constant(ACL_INT64, places), next);
    in = next;
  }
}

}  // namespace foothill
