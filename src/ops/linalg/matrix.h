// Plain factorisations of one matrix of doubles.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace foothill {

class DenseMatrix {
 public:
  // It has ones on its diagonal.
  DenseMatrix(int64_t rows, int64_t columns)
      : rows_(rows), columns_(columns), elements_(rows * columns) {
    for (int64_t i = 0; i < std::min(rows, columns); ++i) Row(i)[i] = 1;
  }
  DenseMatrix(int64_t rows, int64_t columns, std::span<const double> elements)
      : rows_(rows), columns_(columns), elements_(elements.begin(), elements.end()) {}

  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }
  std::span<double> Row(int64_t i) { return std::span(elements_).subspan(i * columns_, columns_); }

  // `out` may have fewer rows, or more.
  void Store(std::span<double> out) const {
    std::copy_n(elements_.begin(), std::min(out.size(), elements_.size()), out.begin());
  }

  // Applies to the rows from `first` on the reflection whose normal has a squared length of 2.
  void Reflect(int64_t first, std::span<const double> normal) {
    std::vector<double> along(columns_);
    for (int64_t i = first; i < rows_; ++i) AddTo(along, normal[i - first], Row(i));
    for (int64_t i = first; i < rows_; ++i) AddTo(Row(i), -normal[i - first], along);
  }

  DenseMatrix Transposed() const {
    DenseMatrix result(columns_, rows_);
    for (int64_t i = 0; i < std::ssize(elements_); ++i)
      result.Row(i % columns_)[i / columns_] = elements_[i];
    return result;
  }

  static void AddTo(std::span<double> sum, double factor, std::span<const double> terms) {
    for (size_t i = 0; i < sum.size(); ++i) sum[i] += factor * terms[i];
  }

 private:
  int64_t rows_;
  int64_t columns_;
  std::vector<double> elements_;
};

inline double DotOf(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

struct Determinant {
  double sign = 1;
  double log = 0;
};

// Gauss-Jordan elimination with pivoting, which turns b into a^-1 b unless a is singular.
inline Determinant Eliminate(DenseMatrix a, DenseMatrix& b) {
  Determinant determinant;
  for (int64_t k = 0; k < a.rows(); ++k) {
    int64_t best = k;
    for (int64_t i = k; i < a.rows(); ++i)
      best = std::abs(a.Row(i)[k]) > std::abs(a.Row(best)[k]) ? i : best;
    const double pivot = a.Row(best)[k];
    if (pivot == 0) return {0, -INFINITY};
    determinant.sign *= (pivot < 0) != (best != k) ? -1 : 1;
    determinant.log += std::log(std::abs(pivot));
    for (DenseMatrix* each : {&a, &b}) {
      if (best != k) std::ranges::swap_ranges(each->Row(k), each->Row(best));
      for (double& element : each->Row(k)) element /= pivot;
    }
    for (int64_t i = 0; i < a.rows(); ++i) {
      const double factor = -a.Row(i)[k];
      if (i == k) continue;
      for (DenseMatrix* each : {&a, &b}) DenseMatrix::AddTo(each->Row(i), factor, each->Row(k));
    }
  }
  return determinant;
}

// Householder's method turns a into r, and returns that many columns of q.
inline DenseMatrix Triangulate(DenseMatrix& a, int64_t columns) {
  std::vector<std::vector<double>> normals;
  for (int64_t k = 0; k < std::min(a.rows(), a.columns()); ++k) {
    std::vector<double>& normal = normals.emplace_back();
    for (int64_t i = k; i < a.rows(); ++i) normal.push_back(a.Row(i)[k]);
    const double length = std::copysign(std::sqrt(DotOf(normal, normal)), normal[0]);
    const bool is_done =
        std::all_of(normal.begin() + 1, normal.end(), [](double each) { return each == 0; });
    normal[0] += length;
    const double factor = is_done ? 0 : 1 / std::sqrt(length * normal[0]);
    for (double& element : normal) element *= factor;
    a.Reflect(k, normal);
    for (int64_t i = k + 1; i < a.rows(); ++i) a.Row(i)[k] = 0;
  }
  DenseMatrix q(a.rows(), columns);
  for (int64_t k = std::ssize(normals); k-- > 0;) q.Reflect(k, normals[k]);
  return q;
}

// Jacobi's method turns pairs of rows until all are orthogonal, and turns those of `turns` alike.
inline void Orthogonalise(DenseMatrix& a, DenseMatrix& turns) {
  constexpr int kMostSweeps = 60;
  bool has_turned = true;
  for (int sweep = 0; sweep < kMostSweeps && has_turned; ++sweep) {
    has_turned = false;
    for (int64_t i = 0; i < a.rows(); ++i) {
      for (int64_t j = i + 1; j < a.rows(); ++j) {
        const double first = DotOf(a.Row(i), a.Row(i));
        const double second = DotOf(a.Row(j), a.Row(j));
        const double both = DotOf(a.Row(i), a.Row(j));
        if (!(std::abs(both) > 1e-15 * std::sqrt(first) * std::sqrt(second))) continue;
        has_turned = true;
        const double ratio = (second - first) / (2 * both);
        const double tangent =
            std::copysign(1.0, ratio) / (std::abs(ratio) + std::hypot(1.0, ratio));
        const double cosine = 1 / std::hypot(1.0, tangent);
        for (DenseMatrix* each : {&a, &turns}) {
          const std::span<double> x = each->Row(i);
          const std::span<double> y = each->Row(j);
          for (size_t k = 0; k < x.size(); ++k) {
            const double old = x[k];
            x[k] = cosine * (old - tangent * y[k]);
            y[k] = cosine * (y[k] + tangent * old);
          }
        }
      }
    }
  }
}

// The rows of `left` and `right` are the singular vectors.
struct SingularValues {
  // `a` is no taller than wide, and `right` gets that many rows.
  SingularValues(DenseMatrix a, int64_t right_rows) : left(a.rows(), a.rows()), right(0, 0) {
    DenseMatrix turns = left;
    Orthogonalise(a, turns);
    std::vector<std::pair<double, int64_t>> order;
    for (int64_t i = 0; i < a.rows(); ++i) {
      const double square = DotOf(a.Row(i), a.Row(i));
      order.emplace_back(std::isnan(square) ? -INFINITY : -square, i);
    }
    std::ranges::sort(order);
    DenseMatrix sorted = a;
    for (int64_t i = 0; i < a.rows(); ++i) {
      std::ranges::copy(a.Row(order[i].second), sorted.Row(i).begin());
      std::ranges::copy(turns.Row(order[i].second), left.Row(i).begin());
      values.push_back(std::sqrt(DotOf(sorted.Row(i), sorted.Row(i))));
    }
    // This normalises the rows, and finds directions for those that are 0 or missing.
    sorted = sorted.Transposed();
    right = Triangulate(sorted, right_rows).Transposed();
    for (int64_t i = 0; i < a.rows(); ++i) {
      if (sorted.Row(i)[i] < 0) DenseMatrix::AddTo(left.Row(i), -2, left.Row(i));
    }
  }

  std::vector<double> values;
  DenseMatrix left;
  DenseMatrix right;
};

}  // namespace foothill
