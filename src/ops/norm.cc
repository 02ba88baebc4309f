#include "ops/norm.h"

#include <cmath>

namespace foothill {

double Distance(Given<double> a, Given<double> b, double p) {
  double total = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const double size = std::abs(b.empty() ? a[i] : a[i] - b[i]);
    if (std::isinf(p)) {
      total = size > total || std::isnan(size) ? size : total;
    } else if (p == 0) {
      total += size != 0 ? 1 : 0;
    } else {
      total += p == 1 ? size : p == 2 ? size * size : std::pow(size, p);
    }
  }
  return std::isinf(p) || p == 0 ? total : std::pow(total, 1 / p);
}

// The small term in the divisor is PyTorch's.
void AddRenormed(Plan& plan, const Tensor& in, double p, double most, const Tensor& out) {
  AddRoutine(plan, in.dims[0], {Read(in), Write(out)}, [=](Given<double> x, Each<double> scaled) {
    const double norm = Distance(x, {}, p);
    for (size_t i = 0; i < x.size(); ++i)
      scaled[i] = norm > most ? x[i] * most / (norm + 1e-7) : x[i];
  });
}

}  // namespace foothill
